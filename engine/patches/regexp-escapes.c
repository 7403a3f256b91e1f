static bool needs_no_escape(JSString *text, uint32_t index) {
  uint32_t unit = string_get(text, index);
  if (is_hi_surrogate(unit))
    return index + 1 < text->len && is_lo_surrogate(string_get(text, index + 1));
  if (is_lo_surrogate(unit))
    return index > 0 && is_hi_surrogate(string_get(text, index - 1));
  return (unit < ' ' || unit > '~') && !lre_is_space(unit);
}

// What stands for a line terminator after a backslash, or null for any other character.
static const char *line_terminator_escape(uint32_t unit) {
  switch (unit) {
  case '\n': return "n";
  case '\r': return "r";
  case CP_LS: return "u2028";
  case CP_PS: return "u2029";
  default: return NULL;
  }
}

static JSValue js_regexp_get_source(JSContext *ctx, JSValueConst this_val) {
  JSValue source = upstream_js_regexp_get_source(ctx, this_val);
  if (JS_IsException(source))
    return source;
  JSString *text = JS_VALUE_GET_STRING(source);
  StringBuffer result;
  string_buffer_init(ctx, &result, text->len);
  bool follows_backslash = false;
  for (uint32_t i = 0; i < text->len; i++) {
    uint32_t unit = string_get(text, i);
    const char *escape = line_terminator_escape(unit);
    if (escape == NULL) {
      string_buffer_putc16(&result, unit);
    } else {
      string_buffer_puts8(&result, follows_backslash ? "" : "\\");
      string_buffer_puts8(&result, escape);
    }
    follows_backslash = !follows_backslash && unit == '\\';
  }
  JS_FreeValue(ctx, source);
  return string_buffer_end(&result);
}
