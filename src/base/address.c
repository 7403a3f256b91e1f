// IP addresses to and from text.
#include <net/if.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>

#include "base/error.h"

enum {
  GROUPS = 8,
  GROUPS_BEFORE_IP4 = 6,
};

typedef struct {
  int start, end;
} group_range;

// The first of the longest runs of zeros. Empty if none has two.
static group_range groups_to_omit(const uint16_t groups[GROUPS]) {
  group_range longest = {GROUPS, GROUPS};
  for (int start = 0, end = 1; end <= GROUPS; end++) {
    if (groups[end - 1] != 0)
      start = end;
    else if (end - start > MAX(longest.end - longest.start, 1))
      longest = (group_range){start, end};
  }
  return longest;
}

// musl's inet_ntop() omits other zeros than libuv does, and writes ::1.2.3.4 in hexadecimal.
static void format_ip6(const uint8_t *bytes, char text[INET6_ADDRSTRLEN]) {
  uint16_t groups[GROUPS];
  memcpy(groups, bytes, sizeof groups);
  group_range gap = groups_to_omit(groups);
  bool holds_ip4 =
      gap.start == 0 && (gap.end == GROUPS_BEFORE_IP4 ||
                         (gap.end == GROUPS_BEFORE_IP4 - 1 && groups[gap.end] == 0xffff));
  char *cursor = text;
  for (int i = 0; i < GROUPS; i++) {
    size_t room = text + INET6_ADDRSTRLEN - cursor;
    const char *separator = i == 0 || i == gap.end ? "" : ":";
    if (i == gap.start) {
      cursor = stpcpy(cursor, "::");
      i = gap.end - 1;
    } else if (holds_ip4 && i == GROUPS_BEFORE_IP4) {
      snprintf(cursor, room, "%s%u.%u.%u.%u", separator, bytes[12], bytes[13], bytes[14],
               bytes[15]);
      return;
    } else {
      cursor += snprintf(cursor, room, "%s%x", separator, ntohs(groups[i]));
    }
  }
}

int uv_inet_ntop(int af, const void *src, char *dst, size_t size) {
  char text[INET6_ADDRSTRLEN];
  if (af == AF_INET6)
    format_ip6(src, text);
  else if (inet_ntop(af, src, text, sizeof text) == NULL)
    return gy_last_error();
  if (strlen(text) >= size)
    return UV_ENOSPC;
  memcpy(dst, text, strlen(text) + 1);
  return 0;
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
