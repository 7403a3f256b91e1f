static JSValue drop_if_failed(JSContext *ctx, JSValue *iterator, JSValue result) {
  if (JS_IsException(result))
    set_value(ctx, iterator, JS_UNDEFINED);
  return result;
}

static JSValue next_method_or_drop(JSContext *ctx, JSValue *iterator) {
  return drop_if_failed(ctx, iterator, JS_GetProperty(ctx, *iterator, JS_ATOM_next));
}

static JSValue step_or_drop(JSContext *ctx, JSValue *iterator, JSValueConst next, int argc,
                            JSValueConst *argv, int *done) {
  return drop_if_failed(ctx, iterator, JS_IteratorNext(ctx, *iterator, next, argc, argv, done));
}
