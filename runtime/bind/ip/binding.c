#include <arpa/inet.h>
#include <string.h>

#include "core/runtime.h"

static bool is_zone(const char *text) {
  static const char allowed[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-.:";
  return text[0] != '\0' && text[strspn(text, allowed)] == '\0';
}

/* Returns the family, 4 or 6, or 0 for what is no address. */
static int parse_text(JSContext *ctx, JSValueConst value, struct in6_addr *bytes) {
  size_t length;
  const char *text = JS_ToCStringLen(ctx, &length, value);
  if (text == NULL)
    return -1;
  const char *zone = strchr(text, '%');
  int family = 0;
  if (strlen(text) == length && (zone == NULL || is_zone(zone + 1))) {
    if (uv_inet_pton(AF_INET, text, bytes) == 0) {
      family = 4;
    } else if (uv_inet_pton(AF_INET6, text, bytes) == 0) {
      family = 6;
    }
  }
  JS_FreeCString(ctx, text);
  return family;
}

static JSValue ip_family(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  struct in6_addr bytes;
  int family = parse_text(ctx, argv[0], &bytes);
  return family < 0 ? JS_EXCEPTION : JS_NewInt32(ctx, family);
}

static JSValue ip_parse(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  struct in6_addr bytes;
  int32_t wanted;
  if (rt_to_int32(ctx, argv[1], &wanted) < 0)
    return JS_EXCEPTION;
  int family = parse_text(ctx, argv[0], &bytes);
  if (family < 0)
    return JS_EXCEPTION;
  if (family == 0 || family != wanted)
    return JS_UNDEFINED;
  return JS_NewArrayBufferCopy(ctx, bytes.s6_addr, family == 4 ? 4 : sizeof bytes);
}

static JSValue ip_format(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_bytes bytes;
  if (rt_to_bytes(ctx, argv[0], &bytes) < 0)
    return JS_EXCEPTION;
  if (bytes.length != 4 && bytes.length != 16)
    return JS_ThrowRangeError(ctx, "not an address");
  char text[INET6_ADDRSTRLEN];
  inet_ntop(bytes.length == 4 ? AF_INET : AF_INET6, bytes.data, text, sizeof text);
  return JS_NewString(ctx, text);
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("family", 1, ip_family),
    JS_CFUNC_DEF("parse", 2, ip_parse),
    JS_CFUNC_DEF("format", 1, ip_format),
};

int rt_bind_ip(JSContext *ctx, JSValue exports) {
  return RT_EXPORT(ctx, exports, functions);
}
