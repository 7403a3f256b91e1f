static bool is_long_string(JSValueConst value) {
  return JS_IsString(value) && string_rope_get_len(value) > JS_STRING_ROPE_SHORT_LEN;
}

static JSValue js_string_concat(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  bool has_long_part = is_long_string(self);
  for (int i = 0; i < argc; i++)
    has_long_part |= is_long_string(argv[i]);
  if (!has_long_part || !JS_IsString(self))
    return upstream_js_string_concat(ctx, self, argc, argv);
  JSValue text = js_dup(self);
  for (int i = 0; i < argc && !JS_IsException(text); i++)
    text = JS_ConcatString(ctx, text, js_dup(argv[i]));
  return text;
}
