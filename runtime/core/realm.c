#include "core/realm.h"

#include <engine.h>
#include <string.h>

#include "core/runtime.h"
#include "core/shared.h"

/* JS_NewContext would add its own atob, DOMException and performance too. */
static int (*const intrinsics[])(JSContext *ctx) = {
    JS_AddIntrinsicBaseObjects, JS_AddIntrinsicDate,        JS_AddIntrinsicEval,
    JS_AddIntrinsicRegExp,      JS_AddIntrinsicJSON,        JS_AddIntrinsicProxy,
    JS_AddIntrinsicMapSet,      JS_AddIntrinsicTypedArrays, JS_AddIntrinsicPromise,
    JS_AddIntrinsicWeakRef,
};

/* What the engine has and Node lacks. Packages take InternalError for a sign of Firefox, and would
 * leave out their own version of a proposal. */
static const struct {
  const char *path[3]; /* from the global object */
  const char *names[5];
} foreign_members[] = {
    {{NULL}, {"InternalError", "queueMicrotask"}},
    {{"ArrayBuffer", "prototype"}, {"immutable", "sliceToImmutable", "transferToImmutable"}},
    {{"Function", "prototype"}, {"columnNumber", "fileName", "lineNumber"}},
    {{"Iterator"}, {"zip", "zipKeyed"}},
    {{"Iterator", "prototype"}, {"chunks", "includes", "join", "windows"}},
    {{"Math"}, {"sumPrecise"}},
};

static void remove_members(JSContext *ctx, JSValueConst owner, const char *const *path,
                           const char *const *names) {
  if (*path != NULL) {
    JSValue inner = JS_GetPropertyStr(ctx, owner, *path);
    remove_members(ctx, inner, path + 1, names);
    JS_FreeValue(ctx, inner);
    return;
  }
  for (; *names != NULL; names++) {
    JSAtom name = JS_NewAtom(ctx, *names);
    JS_DeleteProperty(ctx, owner, name, 0);
    JS_FreeAtom(ctx, name);
  }
}

static const char *explain_absence(const char *name) {
  bool is_in_node = strcmp(name, "Temporal") == 0;
  return is_in_node ? "is not supported by Gyre's runtime; use `gyre exec -- node`" : NULL;
}

static int furnish(JSContext *ctx) {
  for (int i = 0; i < RT_COUNT(intrinsics); i++) {
    if (intrinsics[i](ctx) < 0)
      return -1;
  }
  JSValue global = JS_GetGlobalObject(ctx);
  for (int i = 0; i < RT_COUNT(foreign_members); i++)
    remove_members(ctx, global, foreign_members[i].path, foreign_members[i].names);
  bool failed = rt_add_locale_methods(ctx, global) < 0 || rt_guard_pins(ctx) < 0 ||
                rt_add_atomic_waits(ctx, global) < 0;
  JS_FreeValue(ctx, global);
  return failed ? -1 : 0;
}

JSContext *rt_new_realm(JSRuntime *engine) {
  engine_explain_absent_globals(engine, explain_absence);
  JSContext *ctx = JS_NewContextRaw(engine);
  if (ctx == NULL || furnish(ctx) == 0)
    return ctx;
  JS_FreeContext(ctx);
  return NULL;
}
