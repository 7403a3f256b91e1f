/* Binds JavaScript values to a statement's parameters. */
#include "bind/sqlite/statement.h"

static int bind_text(JSContext *ctx, sqlite3_stmt *handle, int index, JSValueConst value) {
  rt_text text;
  if (rt_to_utf8(ctx, value, &text) < 0)
    return SQLITE_NOMEM;
  int status = rt_sqlite.bind_text64(handle, index, text.length > 0 ? text.data : "", text.length,
                                     SQLITE_TRANSIENT, SQLITE_UTF8);
  rt_text_free(ctx, &text);
  return status;
}

/* TAKES `value`. */
static int bind_value(JSContext *ctx, sql_statement *self, int index, JSValue value) {
  sqlite3_stmt *handle = self->child.handle;
  int status = -1;
  int64_t integer;
  double number;
  engine_bytes bytes;
  if (JS_IsNumber(value)) {
    JS_ToFloat64(ctx, &number, value);
    status = rt_sqlite.bind_double(handle, index, number);
  } else if (JS_IsString(value)) {
    status = bind_text(ctx, handle, index, value);
  } else if (JS_IsNull(value) || JS_IsUndefined(value)) {
    status = rt_sqlite.bind_null(handle, index);
  } else if (JS_IsBool(value)) {
    status = rt_sqlite.bind_int64(handle, index, JS_VALUE_GET_BOOL(value));
  } else if (JS_IsBigInt(value)) {
    if (sql_to_int64(ctx, value, &integer))
      status = rt_sqlite.bind_int64(handle, index, integer);
    else
      rt_throw(ctx, RT_TYPE_ERROR, "ERR_INVALID_ARG_VALUE", "BigInt value is too large to bind.");
  } else if (engine_get_bytes(value, &bytes)) {
    status = rt_sqlite.bind_blob64(handle, index, bytes.data != NULL ? bytes.data : (void *)"",
                                   bytes.length, SQLITE_TRANSIENT);
  } else if (!JS_IsException(value)) {
    rt_throw(ctx, RT_TYPE_ERROR, "ERR_INVALID_ARG_TYPE",
             "Provided value cannot be bound to SQLite parameter %d.", index);
  }
  JS_FreeValue(ctx, value);
  if (status > SQLITE_OK)
    sql_throw(ctx, self->connection->db);
  return status == SQLITE_OK ? 0 : -1;
}

/* Adds the name of the parameter at `index` to `table`, less its prefix if `is_bare`. */
static int add_name(JSContext *ctx, sqlite3_stmt *handle, JSValueConst table, int index,
                    bool is_bare) {
  const char *name = rt_sqlite.bind_parameter_name(handle, index);
  if (name == NULL)
    return 0;
  JSValue text = rt_string_from_cstring(ctx, name + is_bare);
  JSAtom key = JS_IsException(text) ? JS_ATOM_NULL : JS_ValueToAtom(ctx, text);
  JS_FreeValue(ctx, text);
  if (key == JS_ATOM_NULL)
    return -1;
  JSValue rival = is_bare ? JS_GetProperty(ctx, table, key) : JS_UNDEFINED;
  int status = -1;
  if (JS_IsUndefined(rival)) {
    status = JS_SetProperty(ctx, table, key, JS_NewInt32(ctx, index));
  } else {
    rt_throw(ctx, RT_ERROR, "ERR_INVALID_STATE",
             "Cannot create bare named parameter '%s' because of conflicting names '%s' and '%s'.",
             name + 1, rt_sqlite.bind_parameter_name(handle, JS_VALUE_GET_INT(rival)), name);
  }
  JS_FreeAtom(ctx, key);
  return status;
}

static JSValue index_names(JSContext *ctx, const sql_statement *self) {
  sqlite3_stmt *handle = self->child.handle;
  int count = rt_sqlite.bind_parameter_count(handle);
  JSValue table = JS_NewObjectProto(ctx, JS_NULL);
  bool failed = JS_IsException(table);
  for (int i = 1; i <= count && !failed && (self->flags & SQL_ALLOWS_BARE_NAMES); i++)
    failed = add_name(ctx, handle, table, i, true) < 0;
  for (int i = 1; i <= count && !failed; i++)
    failed = add_name(ctx, handle, table, i, false) < 0;
  return rt_unless_failed(ctx, table, failed);
}

static int bind_name(JSContext *ctx, sql_statement *self, JSValueConst table, JSValueConst values,
                     JSAtom key) {
  JSValue index = JS_GetProperty(ctx, table, key);
  if (!JS_IsUndefined(index))
    return bind_value(ctx, self, JS_VALUE_GET_INT(index), JS_GetProperty(ctx, values, key));
  if (self->flags & SQL_ALLOWS_UNKNOWN_NAMES)
    return 0;
  const char *name = JS_AtomToCString(ctx, key);
  if (name != NULL)
    rt_throw(ctx, RT_ERROR, "ERR_INVALID_STATE", "Unknown named parameter '%s'", name);
  JS_FreeCString(ctx, name);
  return -1;
}

static int bind_names(JSContext *ctx, sql_statement *self, JSValueConst values) {
  if (!JS_IsObject(self->parameters)) {
    JSValue made = index_names(ctx, self);
    if (JS_IsException(made))
      return -1;
    self->parameters = made;
  }
  /* A getter or a proxy can change the statement's settings, which drops its table. */
  JSValue table = JS_DupValue(ctx, self->parameters);
  JSPropertyEnum *keys = NULL;
  uint32_t count = 0;
  int status =
      JS_GetOwnPropertyNames(ctx, &keys, &count, values, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY);
  for (uint32_t i = 0; i < count && status == 0; i++)
    status = bind_name(ctx, self, table, values, keys[i].atom);
  JS_FreePropertyEnum(ctx, keys, count);
  JS_FreeValue(ctx, table);
  return status;
}

static bool is_named(sqlite3_stmt *handle, int index) {
  const char *name = rt_sqlite.bind_parameter_name(handle, index);
  return name != NULL && name[0] != '?';
}

int sql_bind_all(JSContext *ctx, sql_statement *self, JSValueConst values, bool has_names) {
  sqlite3_stmt *handle = self->child.handle;
  uint32_t count;
  if (rt_array_length(ctx, values, &count) < 0)
    return -1;
  rt_sqlite.clear_bindings(handle);
  int status = 0, index = 1;
  /* Getters run, and must not close the connection. */
  self->connection->callbacks++;
  for (uint32_t i = 0; i < count && status == 0; i++) {
    JSValue value = JS_GetPropertyUint32(ctx, values, i);
    engine_bytes bytes;
    if (i == 0 && has_names && JS_IsObject(value) && !engine_get_bytes(value, &bytes)) {
      status = bind_names(ctx, self, value);
      JS_FreeValue(ctx, value);
      continue;
    }
    while (is_named(handle, index))
      index++;
    status = bind_value(ctx, self, index++, value);
  }
  self->connection->callbacks--;
  return status;
}
