#include "bind/wasm/wasm.h"

/* Equal signatures get the same atom, also in different modules. */
static int name_signatures(JSContext *ctx, wasm_module *self) {
  const wabt_module *code = self->code;
  self->types = js_mallocz(ctx, (code->type_count + code->function_count + 1) * sizeof(JSAtom));
  if (self->types == NULL)
    return -1;
  self->signatures = self->types + code->type_count;
  for (uint32_t i = 0; i < code->type_count + code->function_count; i++) {
    self->types[i] =
        JS_NewAtom(ctx, i < code->type_count ? code->types[i]
                                             : code->functions[i - code->type_count].signature);
    if (self->types[i] == JS_ATOM_NULL)
      return -1;
  }
  return 0;
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  wasm_module *self;
  rt_bytes bytes;
  JSValue object = rt_object_new(ctx, &wasm_module_class, new_target, &self);
  if (JS_IsException(object) || rt_to_bytes(ctx, argv[0], &bytes) < 0)
    return rt_unless_failed(ctx, object, true);
  const wabt_module *code = self->code = wabt_compile(bytes.data, bytes.length);
  wasm_add_pressure(ctx, code->code_bytes);
  if (code->error != NULL) {
    return rt_unless_failed(
        ctx, object,
        rt_set(ctx, object, "error", JS_NewString(ctx, code->error)) ||
            rt_set(ctx, object, "offset", JS_NewInt64(ctx, code->error_offset)));
  }
  const char *json = code->description;
  return rt_unless_failed(
      ctx, object,
      name_signatures(ctx, self) ||
          rt_set(ctx, object, "description", JS_ParseJSON(ctx, json, strlen(json), "")));
}

static void finalize(JSRuntime *engine, void *data) {
  wasm_module *self = data;
  if (self->code == NULL)
    return;
  if (self->types != NULL) {
    for (uint32_t i = 0; i < self->code->type_count + self->code->function_count; i++)
      JS_FreeAtomRT(engine, self->types[i]);
  }
  js_free_rt(engine, self->types);
  wasm_remove_pressure(self->code->code_bytes);
  wabt_free_module(self->code);
}

rt_class wasm_module_class = {
    .name = "Module",
    .size = sizeof(wasm_module),
    .construct = construct,
    .construct_length = 1,
    .finalize = finalize,
};
