// The interrupt handler never runs within a native function, so a sampler would miss all the time
// that is spent in JSON.parse or execSync. The class's own call slot makes this free until it is
// used.

static _Thread_local void (*after_native_call)(JSContext *ctx);

static JSValue call_and_report(JSContext *ctx, JSValueConst function, JSValueConst receiver,
                               int argc, JSValueConst *argv, int flags) {
  JSValue result = js_call_c_function(ctx, function, receiver, argc, argv, flags);
  after_native_call(ctx);
  return result;
}

void engine_watch_native_calls(JSRuntime *engine, void (*after_call)(JSContext *ctx)) {
  after_native_call = after_call;
  engine->class_array[JS_CLASS_C_FUNCTION].call = call_and_report;
}
