/* The system's resolver, which blocks and so runs on the pool. */
#include "bind/dns/channel.h"
#include "bind/ip/address.h"

typedef struct {
  rt_request base;
  union {
    uv_getaddrinfo_t forward;
    uv_getnameinfo_t reverse;
  };
} lookup;

static void found_addresses(uv_getaddrinfo_t *request, int status, struct addrinfo *first) {
  JSContext *ctx = rt_context();
  JSValue list = JS_NewArray(ctx);
  bool failed = false;
  uint32_t count = 0;
  for (struct addrinfo *entry = first; entry != NULL && !failed; entry = entry->ai_next) {
    if (entry->ai_family != AF_INET && entry->ai_family != AF_INET6)
      continue;
    failed = rt_set_index(ctx, list, count++, rt_address_host(ctx, entry->ai_addr));
  }
  uv_freeaddrinfo(first);
  JSValue argv[] = {JS_NewInt32(ctx, status == 0 && count == 0 ? UV_EAI_NODATA : status),
                    rt_unless_failed(ctx, list, failed)};
  rt_request_complete(request->data, RT_COUNT(argv), argv);
}

static JSValue find_addresses(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int32_t family;
  struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
  if (rt_to_int32(ctx, argv[1], &family) < 0 || rt_to_int32(ctx, argv[2], &hints.ai_flags) < 0) {
    return JS_EXCEPTION;
  }
  hints.ai_family = family == 4 ? AF_INET : family == 6 ? AF_INET6 : AF_UNSPEC;
  const char *host = rt_to_cstring(ctx, argv[0]);
  lookup *request = host != NULL ? rt_request_new(ctx, sizeof *request, argv[3]) : NULL;
  int status = 0;
  if (request != NULL) {
    request->base.resource_name = "GetAddrInfoReqWrap";
    request->forward.data = request;
    status = uv_getaddrinfo(rt_loop(), &request->forward, found_addresses, host, NULL, &hints);
    if (status < 0)
      rt_request_free(&request->base);
  }
  JS_FreeCString(ctx, host);
  return request != NULL ? JS_NewInt32(ctx, status) : JS_EXCEPTION;
}

static void found_name(uv_getnameinfo_t *request, int status, const char *host,
                       const char *service) {
  JSContext *ctx = rt_context();
  JSValue argv[] = {JS_NewInt32(ctx, status), rt_string_from_cstring(ctx, status == 0 ? host : ""),
                    rt_string_from_cstring(ctx, status == 0 ? service : "")};
  rt_request_complete(request->data, RT_COUNT(argv), argv);
}

static JSValue find_name(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_address address;
  int status;
  if (rt_to_address(ctx, argv[0], argv[1], &address, &status) < 0)
    return JS_EXCEPTION;
  if (status < 0)
    return JS_NewInt32(ctx, status);
  lookup *request = rt_request_new(ctx, sizeof *request, argv[2]);
  if (request == NULL)
    return JS_EXCEPTION;
  request->base.resource_name = "GetNameInfoReqWrap";
  request->reverse.data = request;
  status = uv_getnameinfo(rt_loop(), &request->reverse, found_name, &address.any, NI_NAMEREQD);
  if (status < 0)
    rt_request_free(&request->base);
  return JS_NewInt32(ctx, status);
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("getaddrinfo", 4, find_addresses),
    JS_CFUNC_DEF("getnameinfo", 3, find_name),
    JS_PROP_INT32_DEF("AI_ADDRCONFIG", AI_ADDRCONFIG, JS_PROP_ENUMERABLE),
    JS_PROP_INT32_DEF("AI_ALL", AI_ALL, JS_PROP_ENUMERABLE),
    JS_PROP_INT32_DEF("AI_V4MAPPED", AI_V4MAPPED, JS_PROP_ENUMERABLE),
};

int rt_bind_dns(JSContext *ctx, JSValue exports) {
  if (rt_class_export(ctx, exports, &dns_channel_class) < 0)
    return -1;
  return RT_EXPORT(ctx, exports, functions);
}
