#include "core/runtime.h"

/* TAKES both. */
static JSValue pair(JSContext *ctx, JSValue first, JSValue second) {
  JSValue array = JS_NewArray(ctx);
  int failed = rt_set_index(ctx, array, 0, first) | rt_set_index(ctx, array, 1, second);
  return rt_unless_failed(ctx, array, failed);
}

static JSValue description_of(JSContext *ctx, int status) {
  char name[64], text[128];
  return pair(ctx, JS_NewString(ctx, uv_err_name_r(status, name, sizeof name)),
              JS_NewString(ctx, uv_strerror_r(status, text, sizeof text)));
}

static JSValue describe(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int32_t status;
  return rt_to_int32(ctx, argv[0], &status) < 0 ? JS_EXCEPTION : description_of(ctx, status);
}

static JSValue all(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
#define CODE(name, text) UV_##name,
  static const int codes[] = {UV_ERRNO_MAP(CODE)};
  JSValue list = JS_NewArray(ctx);
  bool failed = false;
  for (int i = 0; i < RT_COUNT(codes) && !failed; i++) {
    JSValue entry = pair(ctx, JS_NewInt32(ctx, codes[i]), description_of(ctx, codes[i]));
    failed = rt_set_index(ctx, list, i, entry);
  }
  return rt_unless_failed(ctx, list, failed);
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("describe", 1, describe),
    JS_CFUNC_DEF("all", 0, all),
};

int rt_bind_errno(JSContext *ctx, JSValue exports) {
  return RT_EXPORT(ctx, exports, functions);
}
