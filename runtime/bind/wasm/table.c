#include "bind/wasm/wasm.h"

int32_t wasm_grow_table(JSContext *ctx, wasm_table *self, uint32_t count, wasm_ref ref) {
  uint32_t before = self->length;
  if (!wasm_fits(before, count, self->max_length))
    return -1;
  if (before + count > self->capacity) {
    uint32_t capacity = before + count + before / 2;
    wasm_ref *elements = js_realloc_rt(JS_GetRuntime(ctx), self->elements, capacity * sizeof ref);
    if (elements == NULL)
      return -1;
    self->elements = elements;
    self->capacity = capacity;
  }
  for (; self->length < before + count; self->length++) {
    self->elements[self->length] = ref;
    JS_DupValue(ctx, wasm_owner(ref));
  }
  return (int32_t)before;
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  wasm_table *self;
  int32_t type;
  JSValue object = rt_object_new(ctx, &wasm_table_class, new_target, &self);
  if (JS_IsException(object) || rt_to_int32(ctx, argv[0], &type) < 0 ||
      rt_to_uint32(ctx, argv[1], &self->max_length) < 0)
    return rt_unless_failed(ctx, object, true);
  self->type = (char)type;
  return object;
}

static wasm_ref *element(JSContext *ctx, wasm_table *self, JSValueConst index) {
  uint32_t at;
  if (self == NULL || rt_to_uint32(ctx, index, &at) < 0)
    return NULL;
  if (at < self->length)
    return &self->elements[at];
  JS_ThrowRangeError(ctx, WASM_OUTSIDE_TABLE);
  return NULL;
}

static JSValue get(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  wasm_table *self = rt_unwrap(ctx, object, &wasm_table_class);
  const wasm_ref *slot = element(ctx, self, argv[0]);
  return slot == NULL ? JS_EXCEPTION : wasm_to_js(ctx, self->type, (wasm_value){.ref = *slot});
}

static JSValue set(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  wasm_table *self = rt_unwrap(ctx, object, &wasm_table_class);
  wasm_ref *slot = element(ctx, self, argv[0]);
  if (slot == NULL)
    return JS_EXCEPTION;
  wasm_machine *machine = wasm_enter();
  wasm_value value;
  int status = wasm_from_js(ctx, self->type, argv[1], &value);
  if (status == 0)
    wasm_set_ref(ctx, slot, value.ref);
  wasm_leave(ctx, machine, machine->top);
  return status < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

static JSValue grow(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  wasm_table *self = rt_unwrap(ctx, object, &wasm_table_class);
  uint32_t count;
  if (self == NULL || rt_to_uint32(ctx, argv[0], &count) < 0)
    return JS_EXCEPTION;
  wasm_machine *machine = wasm_enter();
  wasm_value value;
  JSValue result = wasm_from_js(ctx, self->type, argv[1], &value) < 0
                       ? JS_EXCEPTION
                       : JS_NewInt32(ctx, wasm_grow_table(ctx, self, count, value.ref));
  wasm_leave(ctx, machine, machine->top);
  return result;
}

static JSValue get_length(JSContext *ctx, JSValueConst object) {
  wasm_table *self = rt_unwrap(ctx, object, &wasm_table_class);
  return self == NULL ? JS_EXCEPTION : JS_NewUint32(ctx, self->length);
}

static void mark_elements(JSRuntime *engine, void *data, JS_MarkFunc *mark) {
  wasm_table *self = data;
  for (uint32_t i = 0; i < self->length; i++)
    JS_MarkValue(engine, wasm_owner(self->elements[i]), mark);
}

static void finalize(JSRuntime *engine, void *data) {
  wasm_table *self = data;
  for (uint32_t i = 0; i < self->length; i++)
    JS_FreeValueRT(engine, wasm_owner(self->elements[i]));
  js_free_rt(engine, self->elements);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_DEF("get", 1, get),
    JS_CFUNC_DEF("set", 2, set),
    JS_CFUNC_DEF("grow", 2, grow),
    JS_CGETSET_DEF("length", get_length, NULL),
};

rt_class wasm_table_class = {
    .name = "Table",
    .size = sizeof(wasm_table),
    .construct = construct,
    .construct_length = 2,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .mark = mark_elements,
    .finalize = finalize,
};
