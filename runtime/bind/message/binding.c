#include "bind/message/message.h"

static JSValue is_pinned(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  return JS_NewBool(ctx, rt_is_pinned(argv[0]));
}

static JSValue detach(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  if (!rt_is_pinned(argv[0]))
    JS_DetachArrayBuffer(ctx, argv[0]);
  return JS_UNDEFINED;
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("newChannel", 0, port_new_pair),
    JS_CFUNC_DEF("joinGroup", 1, port_join_group),
    JS_CFUNC_DEF("postToGroup", 2, port_post_to_group),
    JS_CFUNC_DEF("isPinned", 1, is_pinned),
    JS_CFUNC_DEF("detach", 1, detach),
};

int rt_bind_message(JSContext *ctx, JSValue exports) {
  if (rt_class_export(ctx, exports, &message_class) < 0)
    return -1;
  return RT_EXPORT(ctx, exports, functions);
}
