#include "core/builtins.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/memo.h"
#include "core/runtime.h"

static int compare_id(const void *id, const void *builtin) {
  return strcmp(id, ((const rt_builtin *)builtin)->id);
}

static int find(const char *id) {
  const rt_builtin *found = bsearch(id, rt_builtins, rt_builtin_count, sizeof *found, compare_id);
  return found == NULL ? -1 : (int)(found - rt_builtins);
}

bool rt_builtin_exists(const char *id) {
  return find(id) >= 0;
}

bool rt_builtin_is_loaded(const char *id) {
  int index = find(id);
  return index >= 0 && JS_IsObject(rt_builtin_modules[index]);
}

static JSValue exports_of(int index);

/* Built-ins load each other lazily, and so ask again on every call. */
static JSValue require_builtin(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  static _Thread_local rt_string_memo indexes;
  int index = (int)rt_recall(&indexes, argv[0]) - 1;
  if (index >= 0)
    return exports_of(index);
  const char *id = rt_to_cstring(ctx, argv[0]);
  if (id == NULL)
    return JS_EXCEPTION;
  rt_memorize(ctx, &indexes, argv[0], find(id) + 1);
  JSValue exports = rt_require(ctx, id);
  JS_FreeCString(ctx, id);
  return exports;
}

/* It inherits every other name from the global object. */
static _Thread_local JSValue originals;

int rt_keep_original_globals(JSContext *ctx, JSValueConst global) {
  originals = JS_NewObjectProto(ctx, global);
  if (JS_IsException(originals))
    return -1;
  for (const char *const *name = rt_original_globals; *name != NULL; name++) {
    JSValue value = JS_GetPropertyStr(ctx, global, *name);
    if (JS_IsException(value) || JS_DefinePropertyValueStr(ctx, originals, *name, value, 0) < 0)
      return -1;
  }
  return 0;
}

static int run_script(JSContext *ctx, const rt_builtin *builtin, JSValue module, JSValue exports) {
  static _Thread_local JSValue require;
  if (!JS_IsObject(require))
    require = JS_NewCFunction(ctx, require_builtin, "require", 1);
  engine_image image = {.bytes = rt_bytecode + builtin->offset, .size = builtin->size};
  JSValue wrapper = engine_run_script_image(ctx, &image, builtin->label);
  if (JS_IsException(wrapper))
    return -1;
  JSValue function = JS_Call(ctx, wrapper, JS_UNDEFINED, 1, &originals);
  JS_FreeValue(ctx, wrapper);
  if (JS_IsException(function))
    return -1;
  /* Built-ins load when no program expects it, as between a match and `console.log(RegExp.$1)`. */
  engine_freeze_regexp_statics(JS_GetRuntime(ctx), 1);
  JSValue result = JS_Call(ctx, function, exports, 3, (JSValue[]){exports, require, module});
  engine_freeze_regexp_statics(JS_GetRuntime(ctx), -1);
  JS_FreeValue(ctx, function);
  JS_FreeValue(ctx, result);
  return JS_IsException(result) ? -1 : 0;
}

static JSValue exports_of(int index) {
  JSContext *ctx = rt_context();
  JSValue *module = &rt_builtin_modules[index];
  if (!JS_IsObject(*module)) {
    const rt_builtin *builtin = &rt_builtins[index];
    JSValue exports = JS_NewObject(ctx);
    *module = JS_NewObjectProto(ctx, JS_NULL);
    bool failed = rt_set(ctx, *module, "exports", JS_DupValue(ctx, exports)) ||
                  (builtin->bind != NULL ? builtin->bind(ctx, exports)
                                         : run_script(ctx, builtin, *module, exports)) < 0;
    JS_FreeValue(ctx, exports);
    if (failed) {
      rt_keep(module, JS_UNDEFINED);
      return JS_EXCEPTION;
    }
  }
  static _Thread_local JSAtom exports_name;
  if (exports_name == JS_ATOM_NULL)
    exports_name = rt_atom(ctx, "exports");
  return JS_GetProperty(ctx, *module, exports_name);
}

JSValue rt_require(JSContext *ctx, const char *id) {
  int index = find(id);
  if (index >= 0)
    return exports_of(index);
  return rt_throw(ctx, RT_ERROR, "MODULE_NOT_FOUND", "Cannot find built-in module '%s'", id);
}

JSValue rt_invoke(JSContext *ctx, const char *id, const char *name, int argc, JSValueConst *argv) {
  JSValue exports = rt_require(ctx, id);
  if (JS_IsException(exports))
    return exports;
  JSValue function = JS_GetPropertyStr(ctx, exports, name);
  JSValue result =
      JS_IsException(function) ? function : JS_Call(ctx, function, exports, argc, argv);
  JS_FreeValue(ctx, function);
  JS_FreeValue(ctx, exports);
  return result;
}

/* As in Node, functions and objects are enumerable, except process and console; classes are not. */
static int flags_of(const char *name) {
  bool enumerable =
      islower(name[0]) && strcmp(name, "process") != 0 && strcmp(name, "console") != 0;
  return JS_PROP_CONFIGURABLE | (enumerable ? JS_PROP_ENUMERABLE : 0);
}

static int settle(JSContext *ctx, JSValueConst holder, int index, JSValueConst value) {
  const char *name = rt_lazy_globals[index].name;
  return JS_DefinePropertyValueStr(ctx, holder, name, JS_DupValue(ctx, value),
                                   flags_of(name) | JS_PROP_WRITABLE);
}

/* False once a program has put something of its own there, keeping our getter for later. */
static bool is_unsettled(JSContext *ctx, JSValueConst global, const char *name) {
  JSPropertyDescriptor property;
  JSAtom atom = JS_NewAtom(ctx, name);
  int found = JS_GetOwnProperty(ctx, &property, global, atom);
  JS_FreeAtom(ctx, atom);
  if (found <= 0)
    return false;
  bool is_ours = engine_is_native_function(property.getter);
  JS_FreeValue(ctx, property.value);
  JS_FreeValue(ctx, property.getter);
  JS_FreeValue(ctx, property.setter);
  return is_ours;
}

static JSValue get_global(JSContext *ctx, JSValueConst self, int index) {
  JSValue exports = exports_of(rt_lazy_globals[index].builtin);
  if (JS_IsException(exports))
    return exports;
  JSValue value = JS_GetPropertyStr(ctx, exports, rt_lazy_globals[index].name);
  JS_FreeValue(ctx, exports);
  /* Undefined means that the module is still loading. */
  if (JS_IsException(value) || JS_IsUndefined(value))
    return value;
  JSValue global = JS_GetGlobalObject(ctx);
  bool failed = is_unsettled(ctx, global, rt_lazy_globals[index].name) &&
                settle(ctx, global, index, value) < 0;
  JS_FreeValue(ctx, global);
  return rt_unless_failed(ctx, value, failed);
}

static JSValue set_global(JSContext *ctx, JSValueConst self, JSValueConst value, int index) {
  JSValue holder = JS_IsObject(self) ? JS_DupValue(ctx, self) : JS_GetGlobalObject(ctx);
  int status = settle(ctx, holder, index, value);
  JS_FreeValue(ctx, holder);
  return status < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

int rt_define_lazy_globals(JSContext *ctx, JSValueConst global) {
  for (int i = 0; i < rt_lazy_global_count; i++) {
    const char *name = rt_lazy_globals[i].name;
    JSCFunctionType get = {.getter_magic = get_global}, set = {.setter_magic = set_global};
    JSValue getter = JS_NewCFunction2(ctx, get.generic, "get", 0, JS_CFUNC_getter_magic, i);
    JSValue setter = JS_NewCFunction2(ctx, set.generic, "set", 1, JS_CFUNC_setter_magic, i);
    JSAtom atom = JS_NewAtom(ctx, name);
    int status = JS_DefinePropertyGetSet(ctx, global, atom, getter, setter, flags_of(name));
    JS_FreeAtom(ctx, atom);
    if (status < 0)
      return -1;
  }
  return 0;
}
