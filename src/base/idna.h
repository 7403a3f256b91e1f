// International domain names in the form that DNS carries.
#ifndef GYRE_BASE_IDNA_H
#define GYRE_BASE_IDNA_H

enum {
  GY_DOMAIN_SIZE = 256 // the longest name, with its NUL
};

// Rewrites each label of `name` that is not ASCII as "xn--" and its Punycode (RFC 3492). Case and
// normalisation are left to the caller. UV_EINVAL if the name is empty, too long or not UTF-8.
int gy_domain_to_ascii(const char *name, char ascii[GY_DOMAIN_SIZE]);

#endif
