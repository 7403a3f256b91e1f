enum {
  JSON_END = -1,
  JSON_EXCERPT = 10, // characters shown on each side of an unexpected one
};

typedef struct {
  JSString *text;
  int position;
  const char *fault; // null if the character at `position` is merely unexpected
} json_checker;

// Takes the buffer. Unlike the engine's own messages, this one may have any length and character.
static void throw_composed(JSContext *ctx, JSErrorEnum kind, StringBuffer *buffer) {
  JSValue message = string_buffer_end(buffer);
  if (JS_IsException(message))
    return;
  JSValue error = JS_MakeError2(ctx, kind, true, "");
  if (JS_IsException(error)) {
    JS_FreeValue(ctx, message);
    return;
  }
  JS_DefinePropertyValue(ctx, error, JS_ATOM_message, message,
                         JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
  JS_Throw(ctx, error);
}

static int json_peek(const json_checker *c) {
  return c->position < (int)c->text->len ? string_get(c->text, c->position) : JSON_END;
}

static bool json_skip_one(json_checker *c, const char *choices) {
  int next = json_peek(c);
  bool is_found = next > 0 && next < 128 && strchr(choices, next) != NULL;
  c->position += is_found;
  return is_found;
}

static bool json_skip_all(json_checker *c, const char *choices) {
  int start = c->position;
  while (json_skip_one(c, choices))
    continue;
  return c->position > start;
}

static bool json_skip_token(json_checker *c, const char *choices) {
  json_skip_all(c, " \t\r\n");
  return json_skip_one(c, choices);
}

static bool json_fail(json_checker *c, const char *fault) {
  c->fault = fault;
  return false;
}

// After its opening quote.
static bool check_json_string(json_checker *c) {
  while (!json_skip_one(c, "\"")) {
    if (json_peek(c) == JSON_END)
      return json_fail(c, "Unterminated string in");
    if (json_peek(c) < ' ')
      return json_fail(c, "Bad control character in string literal in");
    if (!json_skip_one(c, "\\")) {
      c->position++;
    } else if (json_skip_one(c, "u")) {
      for (int i = 0; i < 4; i++) {
        if (!json_skip_one(c, "0123456789abcdefABCDEF"))
          return json_fail(c, "Bad Unicode escape in");
      }
    } else if (!json_skip_one(c, "\"\\/bfnrt")) {
      bool is_latin1 = json_peek(c) != JSON_END && json_peek(c) < 256;
      return json_fail(c, is_latin1 ? "Bad escaped character in" : NULL);
    }
  }
  return true;
}

static bool check_json_number(json_checker *c) {
  static const char digits[] = "0123456789";
  bool is_negative = json_skip_one(c, "-");
  if (json_skip_one(c, "0")) {
    if (json_peek(c) >= '0' && json_peek(c) <= '9')
      return false;
  } else if (!json_skip_all(c, digits)) {
    return json_fail(c, is_negative ? "No number after minus sign in" : NULL);
  }
  if (json_skip_one(c, ".") && !json_skip_all(c, digits))
    return json_fail(c, "Unterminated fractional number in");
  if (!json_skip_one(c, "eE"))
    return true;
  json_skip_one(c, "+-");
  return json_skip_all(c, digits) || json_fail(c, "Exponent part is missing a number in");
}

static bool check_json_primitive(json_checker *c) {
  if (json_skip_token(c, "\""))
    return check_json_string(c);
  int first = json_peek(c);
  const char *word = first == 't' ? "true" : first == 'f' ? "false" : first == 'n' ? "null" : NULL;
  if (word == NULL)
    return check_json_number(c);
  for (; *word != '\0' && json_peek(c) == *word; word++)
    c->position++;
  return *word == '\0';
}

static bool check_json_key(json_checker *c, const char *fault) {
  if (!json_skip_token(c, "\""))
    return json_fail(c, fault);
  return check_json_string(c) &&
         (json_skip_token(c, ":") || json_fail(c, "Expected ':' after property name in"));
}

// `in_object` has room for a flag at each depth.
static bool check_json(json_checker *c, bool *in_object) {
  for (int depth = 0;;) {
    if (json_skip_token(c, "[{")) {
      bool is_object = string_get(c->text, c->position - 1) == '{';
      if (!json_skip_token(c, is_object ? "}" : "]")) {
        in_object[depth++] = is_object;
        if (is_object && !check_json_key(c, "Expected property name or '}' in"))
          return false;
        continue;
      }
    } else if (!check_json_primitive(c)) {
      return false;
    }
    while (depth > 0 && json_skip_token(c, in_object[depth - 1] ? "}" : "]"))
      depth--;
    if (depth == 0)
      break;
    if (!json_skip_token(c, ","))
      return json_fail(c, in_object[depth - 1] ? "Expected ',' or '}' after property value in"
                                               : "Expected ',' or ']' after array element in");
    if (in_object[depth - 1] && !check_json_key(c, "Expected double-quoted property name in"))
      return false;
  }
  json_skip_all(c, " \t\r\n");
  return json_peek(c) == JSON_END || json_fail(c, "Unexpected non-whitespace character after");
}

static void describe_json_position(const json_checker *c, const char *fault,
                                   StringBuffer *message) {
  int line = 1, line_start = 0;
  for (int i = 0, previous = 0; i < c->position; previous = string_get(c->text, i++)) {
    int unit = string_get(c->text, i);
    line += unit == '\r' || (unit == '\n' && previous != '\r');
    if (unit == '\r' || unit == '\n')
      line_start = i + 1;
  }
  char text[128];
  snprintf(text, sizeof text, "%s JSON at position %d (line %d column %d)", fault, c->position,
           line, c->position - line_start + 1);
  string_buffer_puts8(message, text);
}

// What a value that is not a string often becomes.
static bool is_stringified_by_mistake(JSString *text) {
  static const char *const mistakes[] = {"undefined", "NaN", "Infinity", "[object Object]"};
  for (size_t i = 0; i < countof(mistakes); i++) {
    uint32_t same = 0;
    while (same < text->len && mistakes[i][same] && mistakes[i][same] == string_get(text, same))
      same++;
    if (same == text->len && mistakes[i][same] == '\0')
      return true;
  }
  return false;
}

static void describe_json_token(const json_checker *c, StringBuffer *message) {
  int length = c->text->len;
  bool is_long = length > 2 * JSON_EXCERPT;
  bool cuts_start = is_long && c->position >= JSON_EXCERPT;
  bool cuts_end = is_long && c->position < length - JSON_EXCERPT;
  if (!is_stringified_by_mistake(c->text)) {
    string_buffer_puts8(message, "Unexpected token '");
    string_buffer_putc16(message, json_peek(c));
    string_buffer_puts8(message, "', ");
  }
  string_buffer_puts8(message, cuts_start ? "...\"" : "\"");
  string_buffer_concat(message, c->text, cuts_start ? c->position - JSON_EXCERPT : 0,
                       cuts_end ? c->position + JSON_EXCERPT : length);
  string_buffer_puts8(message, cuts_end ? "\"... is not valid JSON" : "\" is not valid JSON");
}

static void throw_json_fault(JSContext *ctx, const json_checker *c) {
  StringBuffer message;
  string_buffer_init(ctx, &message, 0);
  int next = json_peek(c);
  if (c->fault != NULL)
    describe_json_position(c, c->fault, &message);
  else if (next == JSON_END)
    string_buffer_puts8(&message, "Unexpected end of JSON input");
  else if (next == '"')
    describe_json_position(c, "Unexpected string in", &message);
  else if (next == '-' || (next >= '0' && next <= '9'))
    describe_json_position(c, "Unexpected number in", &message);
  else
    describe_json_token(c, &message);
  throw_composed(ctx, JS_SYNTAX_ERROR, &message);
}

// Leaves the pending exception if the text is sound: it is then the reviver's.
static void explain_json_failure(JSContext *ctx, JSString *text) {
  json_checker checker = {text, 0, NULL};
  bool *in_object = js_malloc(ctx, text->len + 1);
  if (in_object != NULL && !check_json(&checker, in_object))
    throw_json_fault(ctx, &checker);
  js_free(ctx, in_object);
}

static JSValue js_json_parse(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv) {
  JSValue text = JS_ToString(ctx, argv[0]);
  if (JS_IsException(text))
    return text;
  JSValueConst arguments[] = {text, argc > 1 ? argv[1] : JS_UNDEFINED};
  JSValue result = upstream_js_json_parse(ctx, this_val, countof(arguments), arguments);
  if (JS_IsException(result) && !JS_IsUncatchableError(ctx->rt->current_exception))
    explain_json_failure(ctx, JS_VALUE_GET_STRING(text));
  JS_FreeValue(ctx, text);
  return result;
}
