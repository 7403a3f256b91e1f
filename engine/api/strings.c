// Strings without a copy or a conversion.

_Static_assert(ENGINE_STRING_MAX == JS_STRING_LEN_MAX, "the longest string");

JSValue engine_new_string(JSContext *ctx, size_t count, bool wide, void **units) {
  assert(count <= ENGINE_STRING_MAX);
  JSString *string = js_alloc_string(ctx, count, wide);
  if (string == NULL)
    return JS_EXCEPTION;
  if (!wide)
    str8(string)[count] = '\0';
  *units = strv(string);
  return JS_MKPTR(JS_TAG_STRING, string);
}

engine_units engine_string_units(JSValueConst string) {
  assert(JS_VALUE_GET_TAG(string) == JS_TAG_STRING);
  JSString *flat = JS_VALUE_GET_STRING(string);
  return (engine_units){strv(flat), flat->len, flat->is_wide_char};
}
