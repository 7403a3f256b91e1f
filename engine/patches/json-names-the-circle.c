static int stringify_member(JSContext *ctx, JSONStringifyContext *state, const json_step *step,
                            JSValue member, JSValueConst indent) {
  state->path = step;
  int status = js_json_to_str(ctx, state, step->holder, member, indent);
  state->path = step->previous;
  return status;
}

static void describe_json_step(JSContext *ctx, const json_step *step, StringBuffer *message) {
  if (JS_IsUndefined(step->keys)) {
    string_buffer_puts8(message, "index ");
    string_buffer_concat_value(message, js_int64(step->index));
    return;
  }
  JSValue key = JS_GetPropertyInt64(ctx, step->keys, step->index);
  bool is_empty = JS_IsEmptyString(key);
  string_buffer_puts8(message, is_empty ? "<anonymous>" : "property '");
  string_buffer_concat_value_free(message, key);
  string_buffer_puts8(message, is_empty ? "" : "'");
}

// Runs no getter.
static void describe_constructor(JSContext *ctx, JSValueConst object, StringBuffer *message) {
  const char *name = NULL;
  for (JSObject *p = JS_VALUE_GET_OBJ(object); p != NULL && name == NULL; p = p->shape->proto) {
    JSProperty *property;
    JSShapeProperty *shape = find_own_property(&property, p, JS_ATOM_constructor);
    if (shape != NULL && (shape->flags & JS_PROP_TMASK) == JS_PROP_NORMAL)
      name = get_func_name(ctx, property->u.value);
  }
  string_buffer_puts8(message, "object with constructor '");
  string_buffer_concat_value_free(message, JS_NewString(ctx, name && *name ? name : "Object"));
  string_buffer_putc8(message, '\'');
  JS_FreeCString(ctx, name);
}

// The step that leads to the holder of `next`.
static void describe_json_link(JSContext *ctx, const json_step *next, StringBuffer *message) {
  string_buffer_puts8(message, "\n    |     ");
  describe_json_step(ctx, next->previous, message);
  string_buffer_puts8(message, " -> ");
  describe_constructor(ctx, next->holder, message);
}

// Of a long circle, it shows the first two links and the last.
static void throw_circular(JSContext *ctx, const json_step *last, JSValueConst start) {
  const json_step *second = NULL, *third = NULL;
  int links = 0;
  for (const json_step *step = last; !js_same_value(ctx, step->holder, start); links++) {
    third = second;
    second = step;
    step = step->previous;
    assert(step != NULL);
  }
  StringBuffer message;
  string_buffer_init(ctx, &message, 0);
  string_buffer_puts8(&message, "Converting circular structure to JSON\n    --> starting at ");
  describe_constructor(ctx, start, &message);
  if (second != NULL)
    describe_json_link(ctx, second, &message);
  if (third != NULL)
    describe_json_link(ctx, third, &message);
  if (links > 3)
    string_buffer_puts8(&message, "\n    |     ...");
  if (links > 2)
    describe_json_link(ctx, last, &message);
  string_buffer_puts8(&message, "\n    --- ");
  describe_json_step(ctx, last, &message);
  string_buffer_puts8(&message, " closes the circle");
  throw_composed(ctx, JS_TYPE_ERROR, &message);
}
