/* The Fields class: the headers of an outgoing message. There are few, so they are a plain list. */
#include "bind/http/private.h"
#include "core/memo.h"

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  http_fields *fields;
  return rt_object_new(ctx, &http_fields_class, new_target, &fields);
}

/* Gives the name in lower case, valid until the next call. Returns 0 if it is not a token, or -1.
 */
static int key_of(JSContext *ctx, JSValueConst name, JSAtom *key) {
  static _Thread_local rt_string_memo keys;
  if ((*key = rt_recall(&keys, name)) != JS_ATOM_NULL)
    return 1;
  if (!http_is_token(ctx, name))
    return 0;
  rt_text text;
  if (rt_to_latin1(ctx, name, &text) < 0)
    return -1;
  *key = http_lower_atom(ctx, text.data, text.length);
  rt_text_free(ctx, &text);
  JS_FreeAtom(ctx, rt_memorize(ctx, &keys, name, *key));
  return *key == JS_ATOM_NULL ? -1 : 1;
}

static http_field *find(http_fields *fields, JSAtom key) {
  for (uint32_t i = 0; i < fields->count; i++) {
    if (fields->items[i].key == key)
      return &fields->items[i];
  }
  return NULL;
}

static void release(JSRuntime *engine, http_field *field) {
  JS_FreeAtomRT(engine, field->key);
  JS_FreeValueRT(engine, field->name);
  JS_FreeValueRT(engine, field->value);
}

/* 1 or 0, or -1 if turning it into text threw. */
static int may_be_sent(JSContext *ctx, JSValueConst value, bool relaxed) {
  if (JS_IsString(value))
    return http_is_field_value(ctx, value, relaxed);
  if (JS_IsNumber(value) || JS_IsUndefined(value))
    return JS_IsNumber(value);
  JSValue text = JS_ToString(ctx, value);
  int verdict = JS_IsException(text) ? -1 : http_is_field_value(ctx, text, relaxed);
  JS_FreeValue(ctx, text);
  return verdict;
}

static http_field *new_field(JSContext *ctx, http_fields *fields) {
  if (fields->count == fields->capacity) {
    uint32_t capacity = 2 * fields->capacity + 6;
    http_field *items = js_realloc(ctx, fields->items, capacity * sizeof *items);
    if (items == NULL)
      return NULL;
    fields->items = items;
    fields->capacity = capacity;
  }
  return &fields->items[fields->count++];
}

static JSValue put(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int replaces) {
  http_fields *fields = rt_unwrap(ctx, self, &http_fields_class);
  if (fields == NULL)
    return JS_EXCEPTION;
  JSAtom key;
  bool relaxed = argc > 2 && JS_ToBool(ctx, argv[2]);
  int valid = may_be_sent(ctx, argv[1], relaxed);
  if (valid > 0)
    valid = key_of(ctx, argv[0], &key);
  if (valid <= 0)
    return valid < 0 ? JS_EXCEPTION : JS_FALSE;
  http_field *field = replaces ? find(fields, key) : NULL;
  if (field != NULL) {
    release(JS_GetRuntime(ctx), field);
  } else if ((field = new_field(ctx, fields)) == NULL) {
    return JS_EXCEPTION;
  }
  *field = (http_field){JS_DupAtom(ctx, key), JS_DupValue(ctx, argv[0]), JS_DupValue(ctx, argv[1]),
                        relaxed};
  return JS_TRUE;
}

static JSValue look_up(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                       int removes) {
  http_fields *fields = rt_unwrap(ctx, self, &http_fields_class);
  if (fields == NULL)
    return JS_EXCEPTION;
  JSAtom key;
  int valid = key_of(ctx, argv[0], &key);
  if (valid <= 0)
    return valid < 0 ? JS_EXCEPTION : JS_UNDEFINED;
  http_field *field = find(fields, key);
  if (field == NULL)
    return JS_UNDEFINED;
  if (!removes)
    return JS_DupValue(ctx, field->value);
  release(JS_GetRuntime(ctx), field);
  fields->count--;
  memmove(field, field + 1, (size_t)(fields->items + fields->count - field) * sizeof *field);
  return JS_UNDEFINED;
}

static JSValue names(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  http_fields *fields = rt_unwrap(ctx, self, &http_fields_class);
  if (fields == NULL)
    return JS_EXCEPTION;
  JSValue list = JS_NewArray(ctx);
  bool failed = false;
  for (uint32_t i = 0; i < fields->count && !failed; i++) {
    failed = rt_set_index(ctx, list, i, JS_DupValue(ctx, fields->items[i].name));
  }
  return rt_unless_failed(ctx, list, failed);
}

static void mark(JSRuntime *engine, void *self, JS_MarkFunc *mark_value) {
  http_fields *fields = self;
  for (uint32_t i = 0; i < fields->count; i++) {
    JS_MarkValue(engine, fields->items[i].value, mark_value);
  }
}

static void finalize(JSRuntime *engine, void *self) {
  http_fields *fields = self;
  for (uint32_t i = 0; i < fields->count; i++)
    release(engine, &fields->items[i]);
  js_free_rt(engine, fields->items);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_MAGIC_DEF("set", 2, put, true),
    JS_CFUNC_MAGIC_DEF("add", 2, put, false),
    JS_CFUNC_MAGIC_DEF("get", 1, look_up, false),
    JS_CFUNC_MAGIC_DEF("delete", 1, look_up, true),
    JS_CFUNC_DEF("names", 0, names),
};

rt_class http_fields_class = {
    .name = "Fields",
    .size = sizeof(http_fields),
    .construct = construct,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .mark = mark,
    .finalize = finalize,
};
