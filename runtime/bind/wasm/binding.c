#include "bind/wasm/wasm.h"

static JSValue signature_of(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  const wasm_function *function = wasm_function_of(argv[0]);
  return function == NULL ? JS_UNDEFINED : JS_AtomToString(ctx, function->signature);
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("compile", 2, wasm_compile),
    JS_CFUNC_DEF("signatureOf", 1, signature_of),
};

int rt_bind_wasm(JSContext *ctx, JSValue exports) {
  rt_class *classes[] = {&wasm_instance_class, &wasm_memory_class, &wasm_table_class,
                         &wasm_global_class};
  for (int i = 0; i < RT_COUNT(classes); i++) {
    if (rt_class_export(ctx, exports, classes[i]) < 0)
      return -1;
  }
  if (wasm_register_functions(ctx) < 0 || wasm_make_machine(ctx, exports) < 0)
    return -1;
  return RT_EXPORT(ctx, exports, functions);
}
