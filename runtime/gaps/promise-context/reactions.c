/* The engine has no promise hooks, yet a reaction must run in the async context of its `then` or
 * `await`. Each of those makes a fresh function that later appears in the reaction's job: `then`
 * its result's resolver, `await` its continuation. We label such functions as they are made. */
#include "core/runtime.h"
#include "core/task.h"
#include "gaps/gaps.h"
#include "gaps/layout.h"

JSValue engine_JS_NewObjectProtoClass(JSContext *ctx, JSValueConst proto, JSClassID class_id);

/* Private names, which no reflection can see. */
static JSAtom labels[RT_LABEL_COUNT];

static bool can_be_reaction(JSClassID id) {
  return id == ENGINE_CLASS_PROMISE_RESOLVE || id == ENGINE_CLASS_AWAIT_RESOLVE ||
         id == ENGINE_CLASS_AWAIT_REJECT || id == ENGINE_CLASS_C_FUNCTION_DATA;
}

int rt_label_reactions(JSContext *ctx) {
  static const char source[] = "new (class { #context; #backtrace })";
  if (labels[0] != JS_ATOM_NULL)
    return 0;
  JSValue holder = JS_Eval(ctx, source, sizeof source - 1, "node:gaps", JS_EVAL_TYPE_GLOBAL);
  if (JS_IsException(holder))
    return -1;
  JSPropertyEnum *names;
  uint32_t count;
  int status = JS_GetOwnPropertyNames(ctx, &names, &count, holder, JS_GPN_PRIVATE_MASK);
  if (status == 0) {
    for (int i = 0; i < RT_LABEL_COUNT; i++)
      labels[i] = JS_DupAtom(ctx, names[i].atom);
    JS_FreePropertyEnum(ctx, names, count);
  }
  JS_FreeValue(ctx, holder);
  return status;
}

static int label_with_backtrace(JSContext *ctx, JSValueConst function) {
  const char *backtrace = rt_label_reactions(ctx) < 0 ? NULL : rt_backtrace(ctx);
  if (backtrace == NULL)
    return -1;
  JSValue text = JS_NewString(ctx, backtrace);
  JS_FreeCString(ctx, backtrace);
  return JS_DefinePropertyValue(ctx, function, labels[RT_LABEL_BACKTRACE], text, 0);
}

static JSValue new_labelled(JSContext *ctx, JSValueConst proto, JSClassID class_id) {
  JSValue function = engine_JS_NewObjectProtoClass(ctx, proto, class_id);
  if (JS_IsException(function))
    return function;
  bool failed = JS_IsObject(rt_async_context) &&
                JS_DefinePropertyValue(ctx, function, labels[RT_LABEL_CONTEXT],
                                       JS_DupValue(ctx, rt_async_context), 0) < 0;
  if (!failed && class_id == ENGINE_CLASS_PROMISE_RESOLVE && rt_current_observer != NULL &&
      rt_current_observer->wants_origins() && !JS_HasException(ctx)) {
    failed = label_with_backtrace(ctx, function) < 0;
  }
  return rt_unless_failed(ctx, function, failed);
}

JSValue JS_NewObjectProtoClass(JSContext *ctx, JSValueConst proto, JSClassID class_id) {
  if ((JS_IsObject(rt_async_context) || rt_current_observer != NULL) && can_be_reaction(class_id)) {
    return new_labelled(ctx, proto, class_id);
  }
  return engine_JS_NewObjectProtoClass(ctx, proto, class_id);
}

JSValue rt_reaction_label(JSContext *ctx, JSValueConst reaction, rt_label which) {
  if (labels[which] == JS_ATOM_NULL || !can_be_reaction(JS_GetClassID(reaction)))
    return JS_UNDEFINED;
  JSPropertyDescriptor property;
  bool found = JS_GetOwnProperty(ctx, &property, reaction, labels[which]) > 0;
  return found ? property.value : JS_UNDEFINED;
}
