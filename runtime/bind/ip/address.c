#include "bind/ip/address.h"

#include <net/if.h>
#include <string.h>

#include "core/runtime.h"

int rt_to_address(JSContext *ctx, JSValueConst host, JSValueConst port, rt_address *address,
                  int *status) {
  size_t number;
  if (rt_to_size(ctx, port, UINT16_MAX, &number) < 0)
    return -1;
  const char *text = rt_to_cstring(ctx, host);
  if (text == NULL)
    return -1;
  *status = strchr(text, ':') != NULL ? uv_ip6_addr(text, (int)number, &address->v6)
                                      : uv_ip4_addr(text, (int)number, &address->v4);
  JS_FreeCString(ctx, text);
  return 0;
}

JSValue rt_address_host(JSContext *ctx, const struct sockaddr *address) {
  char text[INET6_ADDRSTRLEN + 1 + IF_NAMESIZE] = "";
  uv_ip_name(address, text, INET6_ADDRSTRLEN);
  const struct sockaddr_in6 *v6 = (const struct sockaddr_in6 *)address;
  if (address->sa_family == AF_INET6 && IN6_IS_ADDR_LINKLOCAL(&v6->sin6_addr)) {
    char *end = text + strlen(text);
    if (v6->sin6_scope_id != 0 && if_indextoname(v6->sin6_scope_id, end + 1) != NULL)
      *end = '%';
  }
  return JS_NewString(ctx, text);
}

JSValue rt_address_object(JSContext *ctx, const struct sockaddr *address) {
  bool is_v6 = address->sa_family == AF_INET6;
  in_port_t port = is_v6 ? ((const struct sockaddr_in6 *)address)->sin6_port
                         : ((const struct sockaddr_in *)address)->sin_port;
  JSValue object = JS_NewObject(ctx);
  return rt_unless_failed(
      ctx, object,
      rt_set(ctx, object, "address", rt_address_host(ctx, address)) ||
          rt_set(ctx, object, "family", JS_NewString(ctx, is_v6 ? "IPv6" : "IPv4")) ||
          rt_set(ctx, object, "port", JS_NewInt32(ctx, ntohs(port))));
}
