// Socket options, multicast among them.
#include "base/error.h"
#include "net/socket.h"
#include "net/udp/udp.h"

typedef union {
  struct sockaddr_storage any;
  struct sockaddr_in v4;
  struct sockaddr_in6 v6;
} address;

static int set_by_family(uv_udp_t *handle, int ipv4_option, int ipv6_option, int value) {
  if (handle->flags & GY_UDP_IPV6)
    return gy_socket_set(handle->io_watcher.fd, IPPROTO_IPV6, ipv6_option, value);
  return gy_socket_set(handle->io_watcher.fd, IPPROTO_IP, ipv4_option, value);
}

int uv_udp_set_ttl(uv_udp_t *handle, int ttl) {
  return ttl < 1 || ttl > UINT8_MAX ? UV_EINVAL
                                    : set_by_family(handle, IP_TTL, IPV6_UNICAST_HOPS, ttl);
}

int uv_udp_set_multicast_ttl(uv_udp_t *handle, int ttl) {
  return ttl < -1 || ttl > UINT8_MAX
             ? UV_EINVAL
             : set_by_family(handle, IP_MULTICAST_TTL, IPV6_MULTICAST_HOPS, ttl);
}

int uv_udp_set_multicast_loop(uv_udp_t *handle, int on) {
  return set_by_family(handle, IP_MULTICAST_LOOP, IPV6_MULTICAST_LOOP, on != 0);
}

int uv_udp_set_broadcast(uv_udp_t *handle, int on) {
  return gy_socket_set(handle->io_watcher.fd, SOL_SOCKET, SO_BROADCAST, on != 0);
}

// Null means any address. Unless `family` is AF_UNSPEC, the text must be of that family.
static bool parse(const char *text, int family, address *parsed) {
  *parsed = (address){.any.ss_family = family};
  if (text == NULL)
    return family != AF_UNSPEC;
  return (family != AF_INET6 && uv_ip4_addr(text, 0, &parsed->v4) == 0) ||
         (family != AF_INET && uv_ip6_addr(text, 0, &parsed->v6) == 0);
}

#define SET_OPTION(handle, level, name, value)                                                     \
  gy_result(setsockopt((handle)->io_watcher.fd, level, name, &(value), sizeof(value)))

int uv_udp_set_multicast_interface(uv_udp_t *handle, const char *interface_addr) {
  int own_family = handle->flags & GY_UDP_IPV6 ? AF_INET6 : AF_INET;
  address interface;
  if (!parse(interface_addr, interface_addr == NULL ? own_family : AF_UNSPEC, &interface))
    return UV_EINVAL;
  if (interface.any.ss_family == AF_INET6)
    return SET_OPTION(handle, IPPROTO_IPV6, IPV6_MULTICAST_IF, interface.v6.sin6_scope_id);
  return SET_OPTION(handle, IPPROTO_IP, IP_MULTICAST_IF, interface.v4.sin_addr);
}

static int prepare_membership(uv_udp_t *handle, const char *group_text, address *group,
                              const char *interface_text, address *interface,
                              uv_membership membership) {
  if ((membership != UV_JOIN_GROUP && membership != UV_LEAVE_GROUP) ||
      !parse(group_text, AF_UNSPEC, group) ||
      !parse(interface_text, group->any.ss_family, interface))
    return UV_EINVAL;
  return gy_udp_need_socket(handle, group->any.ss_family, UV_UDP_REUSEADDR);
}

int uv_udp_set_membership(uv_udp_t *handle, const char *multicast_addr, const char *interface_addr,
                          uv_membership membership) {
  address group, interface;
  int error =
      prepare_membership(handle, multicast_addr, &group, interface_addr, &interface, membership);
  if (error != 0)
    return error;
  bool joins = membership == UV_JOIN_GROUP;
  if (group.any.ss_family == AF_INET6) {
    struct ipv6_mreq request = {group.v6.sin6_addr, interface.v6.sin6_scope_id};
    return SET_OPTION(handle, IPPROTO_IPV6, joins ? IPV6_JOIN_GROUP : IPV6_LEAVE_GROUP, request);
  }
  struct ip_mreq request = {group.v4.sin_addr, interface.v4.sin_addr};
  return SET_OPTION(handle, IPPROTO_IP, joins ? IP_ADD_MEMBERSHIP : IP_DROP_MEMBERSHIP, request);
}

int uv_udp_set_source_membership(uv_udp_t *handle, const char *multicast_addr,
                                 const char *interface_addr, const char *source_addr,
                                 uv_membership membership) {
  address group, interface, source;
  int error =
      prepare_membership(handle, multicast_addr, &group, interface_addr, &interface, membership);
  if (error != 0)
    return error;
  if (source_addr == NULL || !parse(source_addr, group.any.ss_family, &source))
    return UV_EINVAL;
  bool joins = membership == UV_JOIN_GROUP;
  if (group.any.ss_family == AF_INET6) {
    struct group_source_req request = {interface.v6.sin6_scope_id, group.any, source.any};
    return SET_OPTION(handle, IPPROTO_IPV6,
                      joins ? MCAST_JOIN_SOURCE_GROUP : MCAST_LEAVE_SOURCE_GROUP, request);
  }
  struct ip_mreq_source request = {.imr_multiaddr = group.v4.sin_addr,
                                   .imr_interface = interface.v4.sin_addr,
                                   .imr_sourceaddr = source.v4.sin_addr};
  return SET_OPTION(handle, IPPROTO_IP,
                    joins ? IP_ADD_SOURCE_MEMBERSHIP : IP_DROP_SOURCE_MEMBERSHIP, request);
}
