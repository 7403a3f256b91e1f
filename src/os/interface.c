// The machine's network interfaces.
#include <ifaddrs.h>
#include <net/if.h>
#include <netpacket/packet.h>
#include <uv.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/output.h"

static int family_of(const struct ifaddrs *entry) {
  return entry->ifa_addr != NULL ? entry->ifa_addr->sa_family : AF_UNSPEC;
}

static bool is_live_address(const struct ifaddrs *entry) {
  const unsigned live = IFF_UP | IFF_RUNNING;
  return (entry->ifa_flags & live) == live &&
         (family_of(entry) == AF_INET || family_of(entry) == AF_INET6);
}

// An alias such as "eth0:1" has the hardware address of "eth0".
static const struct sockaddr_ll *find_link(const struct ifaddrs *all, const char *name) {
  size_t length = strcspn(name, ":");
  for (; all != NULL; all = all->ifa_next) {
    if (family_of(all) == AF_PACKET && strncmp(all->ifa_name, name, length) == 0 &&
        all->ifa_name[length] == '\0')
      return (const struct sockaddr_ll *)all->ifa_addr;
  }
  return NULL;
}

static int describe(const struct ifaddrs *entry, const struct ifaddrs *all,
                    uv_interface_address_t *result) {
  size_t size =
      family_of(entry) == AF_INET ? sizeof(struct sockaddr_in) : sizeof(struct sockaddr_in6);
  memcpy(&result->address, entry->ifa_addr, size);
  if (entry->ifa_netmask != NULL)
    memcpy(&result->netmask, entry->ifa_netmask, size);
  const struct sockaddr_ll *link = find_link(all, entry->ifa_name);
  if (link != NULL)
    memcpy(result->phys_addr, link->sll_addr, sizeof result->phys_addr);
  result->is_internal = (entry->ifa_flags & IFF_LOOPBACK) != 0;
  result->name = gy_strdup(entry->ifa_name);
  return result->name != NULL ? 0 : UV_ENOMEM;
}

static int describe_all(const struct ifaddrs *all, uv_interface_address_t **results, int *count) {
  int total = 0;
  for (const struct ifaddrs *entry = all; entry != NULL; entry = entry->ifa_next)
    total += is_live_address(entry);
  if (total == 0)
    return 0;
  uv_interface_address_t *described = gy_calloc(total, sizeof *described);
  if (described == NULL)
    return UV_ENOMEM;
  int filled = 0;
  for (const struct ifaddrs *entry = all; entry != NULL; entry = entry->ifa_next) {
    if (is_live_address(entry) && describe(entry, all, &described[filled++]) < 0) {
      uv_free_interface_addresses(described, filled);
      return UV_ENOMEM;
    }
  }
  *results = described;
  *count = filled;
  return 0;
}

int uv_interface_addresses(uv_interface_address_t **addresses, int *count) {
  *addresses = NULL;
  *count = 0;
  struct ifaddrs *all;
  if (getifaddrs(&all) != 0)
    return gy_last_error();
  int error = describe_all(all, addresses, count);
  freeifaddrs(all);
  return error;
}

void uv_free_interface_addresses(uv_interface_address_t *addresses, int count) {
  while (count > 0)
    gy_free(addresses[--count].name);
  gy_free(addresses);
}

int uv_if_indextoname(unsigned int ifindex, char *buffer, size_t *size) {
  if (!gy_output_is_valid(buffer, size))
    return UV_EINVAL;
  char name[IF_NAMESIZE];
  return if_indextoname(ifindex, name) ? gy_output_string(name, buffer, size) : gy_last_error();
}

int uv_if_indextoiid(unsigned int ifindex, char *buffer, size_t *size) {
  return uv_if_indextoname(ifindex, buffer, size);
}
