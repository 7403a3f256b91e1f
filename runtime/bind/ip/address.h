/* Socket addresses to and from JavaScript. */
#ifndef RT_BIND_IP_ADDRESS_H
#define RT_BIND_IP_ADDRESS_H

#include <netinet/in.h>
#include <quickjs.h>

typedef union {
  struct sockaddr any;
  struct sockaddr_in v4;
  struct sockaddr_in6 v6;
} rt_address;

/* Throws only for arguments of the wrong type. Sets `*status` to UV_EINVAL if `host` is not a
 * numeric address, and otherwise to 0. */
int rt_to_address(JSContext *ctx, JSValueConst host, JSValueConst port, rt_address *address,
                  int *status);

/* The numeric host, with its zone if it is link-local. */
JSValue rt_address_host(JSContext *ctx, const struct sockaddr *address);

/* {address, family, port} */
JSValue rt_address_object(JSContext *ctx, const struct sockaddr *address);

#endif
