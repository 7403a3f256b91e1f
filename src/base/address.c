// IP addresses to and from text.
#include <net/if.h>
#include <string.h>
#include <uv.h>

#include "base/error.h"

int uv_inet_ntop(int af, const void *src, char *dst, size_t size) {
  return inet_ntop(af, src, dst, MIN(size, INET6_ADDRSTRLEN)) != NULL ? 0 : gy_last_error();
}

int uv_inet_pton(int af, const char *src, void *dst) {
  if (src == NULL || dst == NULL)
    return UV_EINVAL;
  char without_zone[INET6_ADDRSTRLEN];
  if (af == AF_INET6) {
    size_t length = strcspn(src, "%");
    if (length >= sizeof without_zone)
      return UV_EINVAL;
    *(char *)mempcpy(without_zone, src, length) = '\0';
    src = without_zone;
  }
  int parsed = inet_pton(af, src, dst);
  if (parsed < 0)
    return gy_last_error();
  return parsed ? 0 : UV_EINVAL;
}

int uv_ip4_addr(const char *ip, int port, struct sockaddr_in *addr) {
  *addr = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port)};
  return uv_inet_pton(AF_INET, ip, &addr->sin_addr);
}

int uv_ip6_addr(const char *ip, int port, struct sockaddr_in6 *addr) {
  *addr = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = htons(port)};
  int error = uv_inet_pton(AF_INET6, ip, &addr->sin6_addr);
  if (error < 0)
    return error;
  const char *zone = strchr(ip, '%');
  if (zone != NULL)
    addr->sin6_scope_id = if_nametoindex(zone + 1); // an unknown name gives 0: no scope
  return 0;
}

int uv_ip4_name(const struct sockaddr_in *src, char *dst, size_t size) {
  return uv_inet_ntop(AF_INET, &src->sin_addr, dst, size);
}

int uv_ip6_name(const struct sockaddr_in6 *src, char *dst, size_t size) {
  return uv_inet_ntop(AF_INET6, &src->sin6_addr, dst, size);
}

int uv_ip_name(const struct sockaddr *src, char *dst, size_t size) {
  if (src->sa_family == AF_INET)
    return uv_ip4_name((const struct sockaddr_in *)src, dst, size);
  if (src->sa_family == AF_INET6)
    return uv_ip6_name((const struct sockaddr_in6 *)src, dst, size);
  return UV_EAFNOSUPPORT;
}
