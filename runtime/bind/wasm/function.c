/* Calls between JavaScript and WebAssembly. */
#include <stdio.h>

#include "bind/wasm/wasm.h"

enum {
  FEW_ARGUMENTS = 12
};

/* Not an rt_class, since its instances can be called. */
static _Atomic JSClassID exported_class;

typedef struct {
  wasm_function *function;
  JSValue instance;
} exported_function;

wasm_function *wasm_function_of(JSValueConst value) {
  const exported_function *self = JS_GetOpaque(value, exported_class);
  return self == NULL ? NULL : self->function;
}

wasm_ref wasm_function_ref(wasm_function *function) {
  return (wasm_ref){function, JS_VALUE_GET_PTR(function->instance->object)};
}

static const char *result_types(const wabt_function *code) {
  return code->signature + code->params + 1;
}

static int check_signature(JSContext *ctx, const wabt_function *code) {
  if (strchr(code->signature, WASM_V128) == NULL)
    return 0;
  JS_ThrowTypeError(ctx, "type incompatibility when transforming from/to JS");
  return -1;
}

/* Converting may call WebAssembly again, so each value is on the stack before the next is made. */
static int push(JSContext *ctx, wasm_machine *machine, char type, JSValueConst value) {
  wasm_value converted = {0};
  if (wasm_from_js(ctx, type, value, &converted) < 0)
    return -1;
  *machine->top++ = converted;
  return 0;
}

static JSValue results_to_js(JSContext *ctx, const wabt_function *code, const wasm_value *values) {
  const char *types = result_types(code);
  if (code->results < 2)
    return code->results == 0 ? JS_UNDEFINED : wasm_to_js(ctx, types[0], values[0]);
  JSValue list = JS_NewArray(ctx);
  bool failed = false;
  for (uint32_t i = 0; i < code->results && !failed; i++)
    failed = rt_set_index(ctx, list, i, wasm_to_js(ctx, types[i], values[i])) < 0;
  return rt_unless_failed(ctx, list, failed);
}

static JSValue call_exported(JSContext *ctx, JSValueConst object, JSValueConst receiver, int argc,
                             JSValueConst *argv, int flags) {
  ctx = rt_context();
  const wasm_function *function = wasm_function_of(object);
  const wabt_function *code = function->code;
  wasm_machine *machine = wasm_enter();
  wasm_value *base = machine->top;
  int status = check_signature(ctx, code) < 0 ? -1 : wasm_check_room(ctx, machine, code->params);
  for (int i = 0; i < (int)code->params && status == 0; i++)
    status = push(ctx, machine, code->signature[i], i < argc ? argv[i] : JS_UNDEFINED);
  if (status == 0)
    status = wasm_call(ctx, machine, function);
  JSValue result = status < 0 ? JS_EXCEPTION : results_to_js(ctx, code, base);
  wasm_leave(ctx, machine, base);
  return result;
}

static int push_results(JSContext *ctx, wasm_machine *machine, const wabt_function *code,
                        JSValueConst result) {
  const char *types = result_types(code);
  if (code->results < 2)
    return code->results == 0 ? 0 : push(ctx, machine, types[0], result);
  JSValueConst args[] = {result, JS_NewUint32(ctx, code->results)};
  JSValue list = rt_invoke(ctx, "runtime/lib/wasm/values", "listResults", 2, args);
  int status = JS_IsException(list) ? -1 : 0;
  for (uint32_t i = 0; i < code->results && status == 0; i++) {
    JSValue item = JS_GetPropertyUint32(ctx, list, i);
    status = push(ctx, machine, types[i], item);
    JS_FreeValue(ctx, item);
  }
  JS_FreeValue(ctx, list);
  return status;
}

int wasm_call_import(JSContext *ctx, wasm_machine *machine, const wasm_function *function) {
  const wabt_function *code = function->code;
  if (check_signature(ctx, code) < 0)
    return -1;
  JSValue few[FEW_ARGUMENTS];
  JSValue *args = code->params <= FEW_ARGUMENTS ? few : js_malloc(ctx, code->params * sizeof *args);
  if (args == NULL)
    return -1;
  machine->top -= code->params;
  bool failed = false;
  for (uint32_t i = 0; i < code->params; i++) {
    args[i] = wasm_to_js(ctx, code->signature[i], machine->top[i]);
    failed |= JS_IsException(args[i]);
  }
  JSValue result =
      failed ? JS_EXCEPTION : JS_Call(ctx, function->imported, JS_UNDEFINED, code->params, args);
  for (uint32_t i = 0; i < code->params; i++)
    JS_FreeValue(ctx, args[i]);
  if (args != few)
    js_free(ctx, args);
  int status = JS_IsException(result) ? -1 : push_results(ctx, machine, code, result);
  JS_FreeValue(ctx, result);
  return status;
}

JSValue wasm_export_function(JSContext *ctx, wasm_function *function) {
  if (JS_IsObject(function->exported))
    return JS_DupValue(ctx, function->exported);
  JSValue object = JS_NewObjectClass(ctx, exported_class);
  exported_function *self = JS_IsException(object) ? NULL : js_malloc(ctx, sizeof *self);
  if (self == NULL)
    return rt_unless_failed(ctx, object, true);
  *self = (exported_function){function, JS_DupValue(ctx, function->instance->object)};
  JS_SetOpaque(object, self);
  char name[24];
  snprintf(name, sizeof name, "%td", function - function->instance->own);
  JSValue length = JS_NewUint32(ctx, function->code->params);
  if (JS_DefinePropertyValueStr(ctx, object, "length", length, JS_PROP_CONFIGURABLE) < 0 ||
      JS_DefinePropertyValueStr(ctx, object, "name", JS_NewString(ctx, name),
                                JS_PROP_CONFIGURABLE) < 0)
    return rt_unless_failed(ctx, object, true);
  function->exported = JS_DupValue(ctx, object);
  return object;
}

static void mark_exported(JSRuntime *engine, JSValueConst object, JS_MarkFunc *mark) {
  const exported_function *self = JS_GetOpaque(object, exported_class);
  if (self != NULL)
    JS_MarkValue(engine, self->instance, mark);
}

static void finalize_exported(JSRuntime *engine, JSValueConst object) {
  exported_function *self = JS_GetOpaque(object, exported_class);
  if (self != NULL)
    JS_FreeValueRT(engine, self->instance);
  js_free_rt(engine, self);
}

int wasm_register_functions(JSContext *ctx) {
  JSClassDef definition = {.class_name = "Function",
                           .finalizer = finalize_exported,
                           .gc_mark = mark_exported,
                           .call = call_exported};
  if (JS_NewClass(JS_GetRuntime(ctx), rt_class_id(&exported_class), &definition) < 0)
    return -1;
  JS_SetClassProto(ctx, exported_class, JS_GetFunctionProto(ctx));
  return 0;
}
