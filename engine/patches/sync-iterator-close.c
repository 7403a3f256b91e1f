static JSValue close_and_rethrow(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                                 int magic, JSValueConst *iterator) {
  JS_Throw(ctx, js_dup(argv[0]));
  JS_IteratorClose(ctx, *iterator, true);
  return JS_EXCEPTION;
}

// Without memory for it, the rejection passes on by itself.
static JSValue new_closer(JSContext *ctx, JSValueConst iterator) {
  JSValue closer = JS_NewCFunctionData(ctx, close_and_rethrow, 1, 0, 1, &iterator);
  if (!JS_IsException(closer))
    return closer;
  JS_FreeValue(ctx, JS_GetException(ctx));
  return JS_UNDEFINED;
}
