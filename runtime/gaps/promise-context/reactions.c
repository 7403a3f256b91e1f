/* The engine has no promise hooks, yet a reaction must run in the async context of its `then` or
 * `await`. Each of those makes a fresh function that later appears in the reaction's job: `then`
 * its result's resolver, `await` its continuation. We label such functions as the engine makes
 * them. */
#include "core/runtime.h"
#include "core/task.h"
#include "gaps/gaps.h"
#include "gaps/layout.h"

JSValue engine_JS_NewObjectProtoClass(JSContext *ctx, JSValueConst proto, JSClassID class_id);

static JSAtom label;

static bool can_be_reaction(JSClassID id) {
  return id == ENGINE_CLASS_PROMISE_RESOLVE || id == ENGINE_CLASS_AWAIT_RESOLVE ||
         id == ENGINE_CLASS_AWAIT_REJECT || id == ENGINE_CLASS_C_FUNCTION_DATA;
}

/* A private name, which no reflection can see. */
static JSAtom new_private_name(JSContext *ctx) {
  static const char source[] = "new (class { #asyncContext })";
  JSValue holder = JS_Eval(ctx, source, sizeof source - 1, "node:gaps", JS_EVAL_TYPE_GLOBAL);
  JSPropertyEnum *names;
  uint32_t count;
  JSAtom name = JS_ATOM_NULL;
  if (!JS_IsException(holder) &&
      JS_GetOwnPropertyNames(ctx, &names, &count, holder, JS_GPN_PRIVATE_MASK) == 0) {
    name = JS_DupAtom(ctx, names[0].atom);
    JS_FreePropertyEnum(ctx, names, count);
  }
  JS_FreeValue(ctx, holder);
  return name;
}

int rt_label_reactions(JSContext *ctx) {
  if (label == JS_ATOM_NULL)
    label = new_private_name(ctx);
  return label == JS_ATOM_NULL ? -1 : 0;
}

JSValue JS_NewObjectProtoClass(JSContext *ctx, JSValueConst proto, JSClassID class_id) {
  if (!JS_IsObject(rt_async_context) || !can_be_reaction(class_id)) {
    return engine_JS_NewObjectProtoClass(ctx, proto, class_id);
  }
  JSValue function = engine_JS_NewObjectProtoClass(ctx, proto, class_id);
  if (JS_IsException(function))
    return function;
  int status = JS_DefinePropertyValue(ctx, function, label, JS_DupValue(ctx, rt_async_context), 0);
  return rt_unless_failed(ctx, function, status < 0);
}

JSValue rt_reaction_context(JSContext *ctx, JSValueConst *job_argv) {
  if (label == JS_ATOM_NULL)
    return JS_UNDEFINED;
  JSValueConst function = JS_IsObject(job_argv[0]) ? job_argv[0] : job_argv[2];
  if (!can_be_reaction(JS_GetClassID(function)))
    return JS_UNDEFINED;
  JSPropertyDescriptor property;
  return JS_GetOwnProperty(ctx, &property, function, label) > 0 ? property.value : JS_UNDEFINED;
}
