// Groups 0 to 9 come first.
enum {
  LAST_GROUP = 10,
  LEFT_CONTEXT,
  RIGHT_CONTEXT,
};

struct last_match {
  JSValue subject;
  JSValue input; // the subject, unless the program has assigned to RegExp.input since
  int group_count;
  int bounds[LAST_GROUP + 1][2]; // in units; both 0 for a group that took no part
};

void engine_freeze_regexp_statics(JSRuntime *engine, int change) {
  engine->regexp_statics_frozen += change;
  assert(engine->regexp_statics_frozen >= 0);
}

static int match_and_remember(JSString *subject, uint8_t **captures, const uint8_t *program,
                              const uint8_t *units, int start, int length, int shift,
                              JSContext *ctx) {
  int result = lre_exec(captures, program, units, start, length, shift, ctx);
  struct last_match *last = ctx->last_match;
  if (result != 1 || last == NULL || ctx->rt->regexp_statics_frozen > 0)
    return result;
  set_value(ctx, &last->subject, js_dup(JS_MKPTR(JS_TAG_STRING, subject)));
  set_value(ctx, &last->input, js_dup(last->subject));
  last->group_count = lre_get_capture_count(program);
  for (int slot = 0; slot < last->group_count && slot <= LAST_GROUP; slot++) {
    uint8_t **group = &captures[2 * (slot < LAST_GROUP ? slot : last->group_count - 1)];
    bool took_part = group[0] != NULL && group[1] != NULL;
    for (int end = 0; end < 2; end++)
      last->bounds[slot][end] = took_part ? (group[end] - units) >> shift : 0;
  }
  return result;
}

static void forget_last_match(JSContext *ctx) {
  if (ctx->last_match == NULL)
    return;
  JS_FreeValue(ctx, ctx->last_match->subject);
  JS_FreeValue(ctx, ctx->last_match->input);
  js_free(ctx, ctx->last_match);
}

static JSValue get_match_part(JSContext *ctx, JSValueConst self, int part) {
  const struct last_match *last = ctx->last_match;
  JSString *subject = JS_VALUE_GET_STRING(last->subject);
  if (part == LEFT_CONTEXT)
    return js_sub_string(ctx, subject, 0, last->bounds[0][0]);
  if (part == RIGHT_CONTEXT)
    return js_sub_string(ctx, subject, last->bounds[0][1], subject->len);
  if (part == LAST_GROUP ? last->group_count <= 1 : part >= last->group_count)
    return js_empty_string(ctx->rt);
  const int *bounds = last->bounds[min_int(part, last->group_count - 1)];
  return js_sub_string(ctx, subject, bounds[0], bounds[1]);
}

static JSValue ignore_match_part(JSContext *ctx, JSValueConst self, JSValueConst value, int part) {
  return JS_UNDEFINED;
}

static JSValue get_match_input(JSContext *ctx, JSValueConst self) {
  return js_dup(ctx->last_match->input);
}

static JSValue set_match_input(JSContext *ctx, JSValueConst self, JSValueConst value) {
  JSValue text = JS_ToString(ctx, value);
  if (JS_IsException(text))
    return text;
  set_value(ctx, &ctx->last_match->input, text);
  return JS_UNDEFINED;
}

#define MATCH_PART(name, part) JS_CGETSET_MAGIC_DEF(name, get_match_part, ignore_match_part, part)

int JS_AddIntrinsicRegExp(JSContext *ctx) {
  static const JSCFunctionListEntry statics[] = {
      JS_CGETSET_DEF("input", get_match_input, set_match_input),
      JS_CGETSET_DEF("$_", get_match_input, set_match_input),
      MATCH_PART("lastMatch", 0),
      MATCH_PART("$&", 0),
      MATCH_PART("lastParen", LAST_GROUP),
      MATCH_PART("$+", LAST_GROUP),
      MATCH_PART("leftContext", LEFT_CONTEXT),
      MATCH_PART("$`", LEFT_CONTEXT),
      MATCH_PART("rightContext", RIGHT_CONTEXT),
      MATCH_PART("$'", RIGHT_CONTEXT),
      MATCH_PART("$1", 1),
      MATCH_PART("$2", 2),
      MATCH_PART("$3", 3),
      MATCH_PART("$4", 4),
      MATCH_PART("$5", 5),
      MATCH_PART("$6", 6),
      MATCH_PART("$7", 7),
      MATCH_PART("$8", 8),
      MATCH_PART("$9", 9),
  };
  if (upstream_JS_AddIntrinsicRegExp(ctx) < 0 ||
      (ctx->last_match = js_mallocz(ctx, sizeof *ctx->last_match)) == NULL)
    return -1;
  ctx->last_match->subject = js_empty_string(ctx->rt);
  ctx->last_match->input = js_empty_string(ctx->rt);
  return JS_SetPropertyFunctionList(ctx, ctx->regexp_ctor, statics, countof(statics));
}
