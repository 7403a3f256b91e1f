/* Values as they pass to and from JavaScript, and globals, which hold one. */
#include "bind/wasm/wasm.h"

static void mark_box(JSRuntime *engine, void *self, JS_MarkFunc *mark) {
  JS_MarkValue(engine, *(JSValue *)self, mark);
}

static void finalize_box(JSRuntime *engine, void *self) {
  JS_FreeValueRT(engine, *(JSValue *)self);
}

/* The owner of an externref. */
static rt_class box_class = {
    .name = "Externref",
    .size = sizeof(JSValue),
    .mark = mark_box,
    .finalize = finalize_box,
};

static int to_ref(JSContext *ctx, char type, JSValueConst value, wasm_ref *ref) {
  if (JS_IsNull(value)) {
    *ref = (wasm_ref){0};
  } else if (type == WASM_FUNCREF) {
    wasm_function *function = wasm_function_of(value);
    if (function == NULL) {
      JS_ThrowTypeError(ctx, "type incompatibility when transforming from/to JS");
      return -1;
    }
    *ref = wasm_function_ref(function);
    wasm_release_later(ctx, JS_DupValue(ctx, value));
  } else {
    JSValue *held;
    JSValue box = rt_object_new(ctx, &box_class, JS_UNDEFINED, &held);
    if (JS_IsException(box))
      return -1;
    *held = JS_DupValue(ctx, value);
    *ref = (wasm_ref){held, JS_VALUE_GET_PTR(box)};
    wasm_release_later(ctx, box);
  }
  return 0;
}

int wasm_from_js(JSContext *ctx, char type, JSValueConst value, wasm_value *result) {
  double number;
  switch (type) {
  case WASM_I32: return JS_ToUint32(ctx, &result->i32, value);
  case WASM_I64: return JS_ToBigUint64(ctx, &result->i64, value);
  case WASM_F32:
    if (JS_ToFloat64(ctx, &number, value) < 0)
      return -1;
    result->f32 = (float)number;
    return 0;
  case WASM_F64: return JS_ToFloat64(ctx, &result->f64, value);
  case WASM_V128:
    JS_ThrowTypeError(ctx, "type incompatibility when transforming from/to JS");
    return -1;
  default: return to_ref(ctx, type, value, &result->ref);
  }
}

JSValue wasm_to_js(JSContext *ctx, char type, wasm_value value) {
  switch (type) {
  case WASM_I32: return JS_NewInt32(ctx, (int32_t)value.i32);
  case WASM_I64: return JS_NewBigInt64(ctx, (int64_t)value.i64);
  case WASM_F32: return JS_NewNumber(ctx, value.f32);
  case WASM_F64: return JS_NewNumber(ctx, value.f64);
  case WASM_V128:
    return JS_ThrowTypeError(ctx, "type incompatibility when transforming from/to JS");
  default:
    if (value.ref.target == NULL)
      return JS_NULL;
    return type == WASM_FUNCREF ? wasm_export_function(ctx, value.ref.target)
                                : JS_DupValue(ctx, *(JSValue *)value.ref.target);
  }
}

void wasm_set_ref(JSContext *ctx, wasm_ref *slot, wasm_ref ref) {
  wasm_ref previous = *slot;
  *slot = ref;
  if (previous.owner == ref.owner)
    return;
  JS_DupValue(ctx, wasm_owner(ref));
  wasm_release_later(ctx, wasm_owner(previous));
}

void wasm_set_global(JSContext *ctx, wasm_global *global, wasm_value value) {
  if (wasm_is_ref(global->type))
    wasm_set_ref(ctx, &global->value.ref, value.ref);
  else
    global->value = value;
}

JSValue wasm_new_global(JSContext *ctx, char type, wasm_value value) {
  wasm_global *self;
  JSValue object = rt_object_new(ctx, &wasm_global_class, JS_UNDEFINED, &self);
  if (!JS_IsException(object)) {
    self->type = type;
    wasm_set_global(ctx, self, value);
  }
  return object;
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  int32_t type;
  if (rt_to_int32(ctx, argv[0], &type) < 0)
    return JS_EXCEPTION;
  return wasm_new_global(ctx, (char)type, (wasm_value){0});
}

static JSValue get(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  wasm_global *self = rt_unwrap(ctx, object, &wasm_global_class);
  return self == NULL ? JS_EXCEPTION : wasm_to_js(ctx, self->type, self->value);
}

static JSValue set(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  wasm_global *self = rt_unwrap(ctx, object, &wasm_global_class);
  if (self == NULL)
    return JS_EXCEPTION;
  wasm_machine *machine = wasm_enter();
  wasm_value value = {0};
  int status = wasm_from_js(ctx, self->type, argv[0], &value);
  if (status == 0)
    wasm_set_global(ctx, self, value);
  wasm_leave(ctx, machine, machine->top);
  return status < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

static void mark_global(JSRuntime *engine, void *data, JS_MarkFunc *mark) {
  wasm_global *self = data;
  if (wasm_is_ref(self->type))
    JS_MarkValue(engine, wasm_owner(self->value.ref), mark);
}

static void finalize_global(JSRuntime *engine, void *data) {
  wasm_global *self = data;
  if (wasm_is_ref(self->type))
    JS_FreeValueRT(engine, wasm_owner(self->value.ref));
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_DEF("get", 0, get),
    JS_CFUNC_DEF("set", 1, set),
};

rt_class wasm_global_class = {
    .name = "Global",
    .size = sizeof(wasm_global),
    .construct = construct,
    .construct_length = 1,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .mark = mark_global,
    .finalize = finalize_global,
};
