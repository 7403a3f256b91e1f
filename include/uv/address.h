/* IP addresses as text, and the machine's network interfaces. */
#ifndef UV_ADDRESS_H
#define UV_ADDRESS_H

#include "types.h"

/* Text to address. An IPv6 address may end in "%" and the name of an interface. */
UV_EXTERN int uv_ip4_addr(const char *ip, int port, struct sockaddr_in *addr);
UV_EXTERN int uv_ip6_addr(const char *ip, int port, struct sockaddr_in6 *addr);
UV_EXTERN int uv_inet_pton(int af, const char *src, void *dst);

/* Address to text; UV_ENOSPC if it does not fit. */
UV_EXTERN int uv_ip4_name(const struct sockaddr_in *src, char *dst, size_t size);
UV_EXTERN int uv_ip6_name(const struct sockaddr_in6 *src, char *dst, size_t size);
UV_EXTERN int uv_ip_name(const struct sockaddr *src, char *dst, size_t size);
UV_EXTERN int uv_inet_ntop(int af, const void *src, char *dst, size_t size);

typedef struct uv_interface_address_s {
  char *name;
  char phys_addr[6];
  int is_internal; /* loopback */
  union {
    struct sockaddr_in address4;
    struct sockaddr_in6 address6;
  } address;
  union {
    struct sockaddr_in netmask4;
    struct sockaddr_in6 netmask6;
  } netmask;
} uv_interface_address_t;

/* One entry for each IP address of each interface that is up and running. */
UV_EXTERN int uv_interface_addresses(uv_interface_address_t **addresses, int *count);
UV_EXTERN void uv_free_interface_addresses(uv_interface_address_t *addresses, int count);

#define UV_IF_NAMESIZE (16 + 1)

/* The name of an interface, which on Linux is also its identifier in scoped IPv6 addresses.
 * `buffer` and `size` work as described in os.h. */
UV_EXTERN int uv_if_indextoname(unsigned int ifindex, char *buffer, size_t *size);
UV_EXTERN int uv_if_indextoiid(unsigned int ifindex, char *buffer, size_t *size);

#endif
