#include "bind/timers/scheduled.h"

#include "core/async_hooks.h"
#include "core/heap.h"
#include "core/task.h"

static JSValue *arguments_of(scheduled *call) {
  return call->argc > 1 ? call->arguments.many : &call->arguments.only;
}

void *scheduled_new(JSContext *ctx, rt_class *type, rt_queue queue, JSValueConst function, int argc,
                    JSValueConst *argv) {
  if (!JS_IsFunction(ctx, function)) {
    rt_throw_argument_type(ctx, "callback", "function", function);
    return NULL;
  }
  scheduled *call;
  JSValue object = rt_object_new(ctx, type, JS_UNDEFINED, &call);
  if (JS_IsException(object))
    return NULL;
  call->object = JS_VALUE_GET_PTR(object);
  call->held = true;
  if (argc > 1)
    call->arguments.many = rt_must_realloc(NULL, argc * sizeof *argv);
  call->argc = argc > 0 ? argc : 0;
  JSValue *arguments = arguments_of(call);
  for (int i = 0; i < argc; i++)
    arguments[i] = JS_DupValue(ctx, argv[i]);
  rt_schedule(ctx, &call->callback, queue, function);
  return call;
}

JSValue scheduled_announce(scheduled *call) {
  rt_callback *callback = &call->callback;
  if (!rt_tracks_callbacks)
    return scheduled_object(call);
  /* A hook may clear the callback meanwhile. */
  JSValue context = JS_DupValue(rt_context(), callback->async_context);
  rt_keep(&callback->async_context,
          rt_track_scheduled(callback->queue, scheduled_object(call), context));
  return scheduled_object(call);
}

bool scheduled_run(scheduled *call) {
  return rt_enter_borrowing(&call->callback, scheduled_object(call), call->argc,
                            arguments_of(call));
}

void scheduled_mark(JSRuntime *engine, void *self, JS_MarkFunc *mark) {
  scheduled *call = self;
  rt_callback_mark(engine, &call->callback, mark);
  for (int i = 0; i < call->argc; i++)
    JS_MarkValue(engine, arguments_of(call)[i], mark);
}

void scheduled_finalize(JSRuntime *engine, void *self) {
  scheduled *call = self;
  rt_callback_clear(&call->callback);
  for (int i = 0; i < call->argc; i++)
    JS_FreeValueRT(engine, arguments_of(call)[i]);
  if (call->argc > 1)
    js_free_rt(engine, call->arguments.many);
}

int scheduled_add_symbol_method(JSContext *ctx, rt_class *type, const char *symbol,
                                JSCFunction *method) {
  JSValue global = JS_GetGlobalObject(ctx);
  JSValue symbols = rt_peek(ctx, global, "Symbol");
  JSValue key = rt_peek(ctx, symbols, symbol);
  JSAtom name = JS_ValueToAtom(ctx, key);
  JSValue prototype = JS_GetClassProto(ctx, type->id);
  int status = JS_DefinePropertyValue(ctx, prototype, name, JS_NewCFunction(ctx, method, symbol, 0),
                                      JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
  JS_FreeValue(ctx, prototype);
  JS_FreeAtom(ctx, name);
  JS_FreeValue(ctx, key);
  JS_FreeValue(ctx, symbols);
  JS_FreeValue(ctx, global);
  return status;
}
