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

/* A message's setHeader and getHeader. Middleware calls them a dozen times for each response, so
 * they have no JavaScript in front. The functions in their `data` word the errors. */

enum {
  HEADERS_SENT,
  REFUSE_FIELD
};

static _Thread_local JSAtom head_name, fields_name, relaxed_name;

/* 1 or 0, or -1 if reading it threw. */
static int is_truthy(JSContext *ctx, JSValueConst message, JSAtom name) {
  JSValue value = JS_GetProperty(ctx, message, name);
  int truth = JS_IsException(value) ? -1 : JS_ToBool(ctx, value);
  JS_FreeValue(ctx, value);
  return truth;
}

static JSValue fields_to_change(JSContext *ctx, JSValueConst message) {
  JSValue list = JS_GetProperty(ctx, message, fields_name);
  if (!JS_IsNull(list) && !JS_IsUndefined(list))
    return list;
  http_fields *fields;
  list = rt_object_new(ctx, &http_fields_class, JS_UNDEFINED, &fields);
  bool failed =
      JS_IsException(list) || JS_SetProperty(ctx, message, fields_name, JS_DupValue(ctx, list)) < 0;
  return rt_unless_failed(ctx, list, failed);
}

/* Answers as `put` does. Few values need the message's leave to be relaxed. */
static JSValue put_in_message(JSContext *ctx, JSValueConst message, JSValueConst *argv) {
  JSValue list = fields_to_change(ctx, message);
  JSValue done = JS_IsException(list) ? list : put(ctx, list, 2, argv, true);
  if (JS_IsBool(done) && !JS_VALUE_GET_BOOL(done)) {
    int relaxed = is_truthy(ctx, message, relaxed_name);
    if (relaxed < 0)
      done = JS_EXCEPTION;
    else if (relaxed)
      done = put(ctx, list, 3, (JSValue[]){argv[0], argv[1], JS_TRUE}, true);
  }
  JS_FreeValue(ctx, list);
  return done;
}

static JSValue set_header(JSContext *ctx, JSValueConst message, int argc, JSValueConst *argv,
                          int magic, JSValue *data) {
  int is_sent = is_truthy(ctx, message, head_name);
  if (is_sent < 0)
    return JS_EXCEPTION;
  if (is_sent) {
    JSValue error = JS_Call(ctx, data[HEADERS_SENT], JS_UNDEFINED, 0, NULL);
    return JS_IsException(error) ? error : JS_Throw(ctx, error);
  }
  JSValue done = put_in_message(ctx, message, argv);
  if (JS_IsException(done))
    return done;
  return JS_VALUE_GET_BOOL(done) ? JS_DupValue(ctx, message)
                                 : JS_Call(ctx, data[REFUSE_FIELD], JS_UNDEFINED, 2, argv);
}

static JSValue get_header(JSContext *ctx, JSValueConst message, int argc, JSValueConst *argv,
                          int magic, JSValue *data) {
  if (!JS_IsString(argv[0]))
    return JS_Call(ctx, data[0], JS_UNDEFINED, 1, argv);
  JSValue list = JS_GetProperty(ctx, message, fields_name);
  if (JS_IsException(list))
    return list;
  JSValue value = JS_IsObject(list) ? look_up(ctx, list, 1, argv, false) : JS_UNDEFINED;
  JS_FreeValue(ctx, list);
  return value;
}

static JSValue make_method(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int sets) {
  return sets ? JS_NewCFunctionData2(ctx, set_header, "setHeader", 2, 0, 2, argv)
              : JS_NewCFunctionData2(ctx, get_header, "getHeader", 1, 0, 1, argv);
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_MAGIC_DEF("makeSetHeader", 2, make_method, true),
    JS_CFUNC_MAGIC_DEF("makeGetHeader", 1, make_method, false),
};

int http_export_fields(JSContext *ctx, JSValueConst exports) {
  head_name = rt_atom(ctx, "_header");
  fields_name = rt_atom(ctx, "_fields");
  relaxed_name = rt_atom(ctx, "_relaxed");
  if (rt_class_export(ctx, exports, &http_fields_class) < 0)
    return -1;
  return RT_EXPORT(ctx, exports, functions);
}
