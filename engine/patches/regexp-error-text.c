// The start of the engine's reason, and V8's for the commonest fault that has it.
static const char *const regexp_reasons[][2] = {
    {"expecting ')'", "Unterminated group"},
    {"extraneous characters", "Unmatched ')'"},
    {"unexpected end", "Unterminated character class"},
    {"nothing to repeat", "Nothing to repeat"},
    {"invalid repetition count", "numbers out of order in {} quantifier"},
    {"invalid group name", "Invalid capture group name"},
    {"invalid group", "Invalid group"},
    {"duplicate group name", "Duplicate capture group name"},
    {"group name not defined", "Invalid named capture referenced"},
    {"expecting group name", "Invalid named reference"},
    {"back reference out of range", "Invalid escape"},
    {"invalid decimal escape", "Invalid decimal escape"},
    {"invalid escape", "Invalid escape"},
    {"expecting '{' after \\q", "Invalid escape"},
    {"invalid class range", "Range out of order in character class"},
    {"unknown unicode", "Invalid property name"},
    {"expecting '{' after \\p", "Invalid property name"},
    {"expecting '}'", "Incomplete quantifier"},
    {"duplicate modifier", "Repeated flag in flag group"},
    {"invalid modifiers", "Invalid flag group"},
    {"syntax error", "Lone quantifier brackets"},
    {"invalid character in class", "Invalid character in character class"},
    {"invalid class set operation", "Invalid set operation in character class"},
    {"invalid operation", "Invalid set operation in character class"},
    {"negated character class", "Negated character class may contain strings"},
    {"too many captures", "Too many captures"},
    {"stack overflow", "Stack overflow"},
};

static bool ends_in_lone_backslash(JSString *pattern) {
  int start = pattern->len;
  while (start > 0 && string_get(pattern, start - 1) == '\\')
    start--;
  return (pattern->len - start) % 2 == 1;
}

static const char *v8_regexp_reason(JSString *pattern, const char *reason) {
  if (strcmp(reason, "unexpected end") == 0 && ends_in_lone_backslash(pattern))
    return "\\ at end of pattern";
  for (size_t i = 0; i < countof(regexp_reasons); i++) {
    if (strncmp(reason, regexp_reasons[i][0], strlen(regexp_reasons[i][0])) == 0)
      return regexp_reasons[i][1];
  }
  return reason;
}

static void throw_invalid_regexp(JSContext *ctx, JSValueConst pattern, int flags,
                                 const char *reason) {
  static const int masks[] = {LRE_FLAG_INDICES,      LRE_FLAG_GLOBAL, LRE_FLAG_IGNORECASE,
                              LRE_FLAG_MULTILINE,    LRE_FLAG_DOTALL, LRE_FLAG_UNICODE,
                              LRE_FLAG_UNICODE_SETS, LRE_FLAG_STICKY};
  JSValue source = JS_ToString(ctx, pattern);
  if (JS_IsException(source))
    return;
  StringBuffer message;
  string_buffer_init(ctx, &message, 0);
  string_buffer_puts8(&message, "Invalid regular expression: /");
  string_buffer_concat_value(&message, source);
  string_buffer_putc8(&message, '/');
  for (size_t i = 0; i < countof(masks); i++) {
    if (flags & masks[i])
      string_buffer_putc8(&message, "dgimsuvy"[i]);
  }
  string_buffer_puts8(&message, ": ");
  string_buffer_puts8(&message, v8_regexp_reason(JS_VALUE_GET_STRING(source), reason));
  JS_FreeValue(ctx, source);
  throw_composed(ctx, JS_SYNTAX_ERROR, &message);
}

static JSValue throw_invalid_regexp_flags(JSContext *ctx, JSValueConst flags) {
  const char *text = JS_ToCString(ctx, flags);
  if (text != NULL)
    JS_ThrowSyntaxError(ctx, "Invalid flags supplied to RegExp constructor '%s'", text);
  JS_FreeCString(ctx, text);
  return JS_EXCEPTION;
}
