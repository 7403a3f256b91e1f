static void define_message(JSContext *ctx, JSValueConst error, const char *text) {
  JSValue message = JS_NewString(ctx, text);
  if (!JS_IsException(message))
    JS_DefinePropertyValue(ctx, error, JS_ATOM_message, message,
                           JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
}
