#include "bind/sqlite/statement.h"

#include <assert.h>

enum {
  RUN,
  GET,
  ALL,
  ITERATE
};

static sql_statement *unwrap_open(JSContext *ctx, JSValueConst object) {
  sql_statement *self = rt_unwrap(ctx, object, &sql_statement_class);
  if (self == NULL || self->child.handle != NULL)
    return self;
  sql_throw_state(ctx, "statement has been finalized");
  return NULL;
}

static sql_statement *unwrap_idle(JSContext *ctx, JSValueConst object) {
  sql_statement *self = unwrap_open(ctx, object);
  if (self == NULL || !self->is_running)
    return self;
  sql_throw_state(ctx, "statement is already being executed");
  return NULL;
}

/* Pairs with `leave`. */
static sql_statement *enter(JSContext *ctx, JSValueConst object) {
  sql_statement *self = unwrap_idle(ctx, object);
  if (self == NULL || sql_check_usable(ctx, self->connection) < 0)
    return NULL;
  self->is_running = true;
  return self;
}

static JSValue leave(JSContext *ctx, sql_statement *self, JSValue result) {
  assert(self->is_running);
  self->is_running = false;
  return sql_finish(ctx, self->connection, result);
}

/* Abandoning a window function would otherwise call it once more, perhaps with an error pending. */
static int rewind_quietly(sql_statement *self) {
  sql_connection *connection = self->connection;
  connection->is_abandoning = true;
  int status = rt_sqlite.reset(self->child.handle);
  connection->is_abandoning = false;
  return status;
}

static void forget_columns(JSRuntime *engine, sql_statement *self) {
  for (int i = 0; i < self->column_count; i++)
    JS_FreeAtomRT(engine, self->columns[i]);
  js_free_rt(engine, self->columns);
  self->columns = NULL;
  self->column_count = 0;
}

static int name_columns(JSContext *ctx, sql_statement *self, int count) {
  sqlite3_stmt *handle = self->child.handle;
  int compilations = rt_sqlite.stmt_status(handle, SQLITE_STMTSTATUS_REPREPARE, false);
  if (self->column_count == count && self->compilations == compilations)
    return 0;
  forget_columns(JS_GetRuntime(ctx), self);
  self->compilations = compilations;
  self->columns = js_malloc(ctx, (count + 1u) * sizeof *self->columns);
  if (self->columns == NULL)
    return -1;
  while (self->column_count < count) {
    JSValue name = sql_new_string(ctx, rt_sqlite.column_name(handle, self->column_count));
    JSAtom key = JS_IsException(name) ? JS_ATOM_NULL : JS_ValueToAtom(ctx, name);
    JS_FreeValue(ctx, name);
    if (key == JS_ATOM_NULL)
      return -1;
    self->columns[self->column_count++] = key;
  }
  return 0;
}

static JSValue read_column(JSContext *ctx, const sql_statement *self, int index) {
  sqlite3_stmt *handle = self->child.handle;
  switch (rt_sqlite.column_type(handle, index)) {
  case SQLITE_INTEGER:
    return sql_new_integer(ctx, rt_sqlite.column_int64(handle, index),
                           self->flags & SQL_READS_BIGINTS);
  case SQLITE_FLOAT: return JS_NewNumber(ctx, rt_sqlite.column_double(handle, index));
  case SQLITE_TEXT: {
    const unsigned char *text = rt_sqlite.column_text(handle, index);
    return sql_new_text(ctx, text, rt_sqlite.column_bytes(handle, index));
  }
  case SQLITE_BLOB: {
    const void *data = rt_sqlite.column_blob(handle, index);
    return sql_new_blob(ctx, data, rt_sqlite.column_bytes(handle, index));
  }
  default: return JS_NULL;
  }
}

/* Undefined after the last row. */
static JSValue next_row(JSContext *ctx, sql_statement *self) {
  int status = rt_sqlite.step(self->child.handle);
  if (status != SQLITE_ROW)
    return status == SQLITE_DONE ? JS_UNDEFINED : sql_throw(ctx, self->connection->db);
  int count = rt_sqlite.column_count(self->child.handle);
  bool is_array = self->flags & SQL_RETURNS_ARRAYS;
  if (!is_array && name_columns(ctx, self, count) < 0)
    return JS_EXCEPTION;
  JSValue row = is_array ? JS_NewArray(ctx) : JS_NewObjectProto(ctx, JS_NULL);
  bool failed = JS_IsException(row);
  for (int i = 0; i < count && !failed; i++) {
    JSValue value = read_column(ctx, self, i);
    failed = JS_IsException(value) || (is_array ? rt_set_index(ctx, row, (uint32_t)i, value)
                                                : JS_DefinePropertyValue(ctx, row, self->columns[i],
                                                                         value, JS_PROP_C_W_E)) < 0;
  }
  return rt_unless_failed(ctx, row, failed);
}

static JSValue all_rows(JSContext *ctx, sql_statement *self) {
  JSValue rows = JS_NewArray(ctx);
  bool failed = JS_IsException(rows);
  for (uint32_t count = 0; !failed; count++) {
    JSValue row = next_row(ctx, self);
    if (JS_IsUndefined(row))
      break;
    failed = rt_set_index(ctx, rows, count, row);
  }
  return rt_unless_failed(ctx, rows, failed);
}

static JSValue count_changes(JSContext *ctx, const sql_statement *self) {
  sqlite3 *db = self->connection->db;
  bool as_bigints = self->flags & SQL_READS_BIGINTS;
  JSValue summary = JS_NewObject(ctx);
  bool failed =
      rt_set(ctx, summary, "changes", sql_new_integer(ctx, rt_sqlite.changes(db), as_bigints)) ||
      rt_set(ctx, summary, "lastInsertRowid",
             sql_new_integer(ctx, rt_sqlite.last_insert_rowid(db), as_bigints));
  return rt_unless_failed(ctx, summary, failed);
}

static JSValue execute(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv,
                       int mode) {
  sql_statement *self = enter(ctx, object);
  if (self == NULL)
    return JS_EXCEPTION;
  self->runs++;
  rewind_quietly(self);
  if (sql_bind_all(ctx, self, argv[0], JS_ToBool(ctx, argv[1])) < 0)
    return leave(ctx, self, JS_EXCEPTION);
  JSValue result = JS_UNDEFINED;
  switch (mode) {
  case RUN: rt_sqlite.step(self->child.handle); break;
  case GET: result = next_row(ctx, self); break;
  case ALL: result = all_rows(ctx, self); break;
  default: return leave(ctx, self, JS_NewUint32(ctx, self->runs));
  }
  /* A statement that has not run to its end commits here, which can fail. */
  if (rewind_quietly(self) != SQLITE_OK && !JS_IsException(result)) {
    JS_FreeValue(ctx, result);
    result = sql_throw(ctx, self->connection->db);
  } else if (mode == RUN) {
    result = count_changes(ctx, self);
  }
  return leave(ctx, self, result);
}

static JSValue step(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  uint32_t run = 0;
  bool has_ended = JS_IsUndefined(argv[0]);
  if (!has_ended && rt_to_uint32(ctx, argv[0], &run) < 0)
    return JS_EXCEPTION;
  sql_statement *self = enter(ctx, object);
  if (self == NULL)
    return JS_EXCEPTION;
  if (has_ended)
    return leave(ctx, self, JS_UNDEFINED);
  if (run != self->runs)
    return leave(ctx, self, sql_throw_state(ctx, "iterator was invalidated"));
  JSValue row = next_row(ctx, self);
  if (JS_IsUndefined(row))
    rewind_quietly(self);
  return leave(ctx, self, row);
}

static JSValue reset(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  sql_statement *self = enter(ctx, object);
  if (self == NULL)
    return JS_EXCEPTION;
  rewind_quietly(self);
  return leave(ctx, self, JS_UNDEFINED);
}

static JSValue describe_column(JSContext *ctx, sqlite3_stmt *handle, int i) {
  JSValue column = JS_NewObjectProto(ctx, JS_NULL);
  bool failed =
      rt_set(ctx, column, "column", sql_new_string(ctx, rt_sqlite.column_origin_name(handle, i))) ||
      rt_set(ctx, column, "database",
             sql_new_string(ctx, rt_sqlite.column_database_name(handle, i))) ||
      rt_set(ctx, column, "name", sql_new_string(ctx, rt_sqlite.column_name(handle, i))) ||
      rt_set(ctx, column, "table", sql_new_string(ctx, rt_sqlite.column_table_name(handle, i))) ||
      rt_set(ctx, column, "type", sql_new_string(ctx, rt_sqlite.column_decltype(handle, i)));
  return rt_unless_failed(ctx, column, failed);
}

static JSValue columns(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  sql_statement *self = unwrap_open(ctx, object);
  if (self == NULL)
    return JS_EXCEPTION;
  if (rt_sqlite.column_origin_name == NULL)
    return sql_throw_lack(ctx, "column metadata");
  JSValue list = JS_NewArray(ctx);
  bool failed = JS_IsException(list);
  for (int i = 0; i < rt_sqlite.column_count(self->child.handle) && !failed; i++)
    failed = rt_set_index(ctx, list, (uint32_t)i, describe_column(ctx, self->child.handle, i));
  return rt_unless_failed(ctx, list, failed);
}

static JSValue text_of(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  sql_statement *self = unwrap_open(ctx, object);
  if (self == NULL)
    return JS_EXCEPTION;
  if (!JS_ToBool(ctx, argv[0]))
    return sql_new_string(ctx, rt_sqlite.sql(self->child.handle));
  char *text = rt_sqlite.expanded_sql(self->child.handle);
  if (text == NULL) {
    return rt_throw(ctx, RT_ERROR, "ERR_SQLITE_ERROR",
                    "Expanded SQL text would exceed configured limits");
  }
  JSValue result = sql_new_string(ctx, text);
  rt_sqlite.free(text);
  return result;
}

static JSValue count_parameters(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  sql_statement *self = unwrap_open(ctx, object);
  return self == NULL ? JS_EXCEPTION
                      : JS_NewInt32(ctx, rt_sqlite.bind_parameter_count(self->child.handle));
}

static JSValue read_counter(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  sql_statement *self = unwrap_open(ctx, object);
  int32_t counter;
  if (self == NULL || rt_to_int32(ctx, argv[0], &counter) < 0)
    return JS_EXCEPTION;
  bool resets = JS_ToBool(ctx, argv[1]);
  if (resets)
    self->compilations = -1;
  return JS_NewInt32(ctx, rt_sqlite.stmt_status(self->child.handle, counter, resets));
}

static JSValue set_flag(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  sql_statement *self = unwrap_open(ctx, object);
  int32_t flag;
  if (self == NULL || rt_to_int32(ctx, argv[0], &flag) < 0)
    return JS_EXCEPTION;
  self->flags = JS_ToBool(ctx, argv[1]) ? self->flags | flag : self->flags & ~flag;
  if (flag == SQL_ALLOWS_BARE_NAMES) {
    JS_FreeValue(ctx, self->parameters);
    self->parameters = JS_UNDEFINED;
  }
  return JS_UNDEFINED;
}

static JSValue is_open(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  sql_statement *self = rt_unwrap(ctx, object, &sql_statement_class);
  return self == NULL ? JS_EXCEPTION : JS_NewBool(ctx, self->child.handle != NULL);
}

static JSValue close_statement(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  sql_statement *self = unwrap_idle(ctx, object);
  if (self == NULL)
    return JS_EXCEPTION;
  sql_end_child(self->connection, &self->child);
  return JS_UNDEFINED;
}

static JSValue construct(JSContext *ctx, JSValueConst target, int argc, JSValueConst *argv) {
  sql_connection *connection = sql_unwrap_usable(ctx, argv[0]);
  int32_t flags;
  if (connection == NULL || rt_to_int32(ctx, argv[2], &flags) < 0)
    return JS_EXCEPTION;
  const char *text = sql_to_cstring(ctx, argv[1]);
  if (text == NULL)
    return JS_EXCEPTION;
  sqlite3_stmt *handle = NULL;
  unsigned hints = JS_ToBool(ctx, argv[3]) ? SQLITE_PREPARE_PERSISTENT : 0;
  int status = rt_sqlite.prepare_v3(connection->db, text, -1, hints, &handle, NULL);
  JS_FreeCString(ctx, text);
  sql_statement *self;
  JSValue object;
  if (status != SQLITE_OK) {
    object = sql_throw(ctx, connection->db);
  } else if (handle == NULL) {
    object = rt_throw(ctx, RT_TYPE_ERROR, "ERR_INVALID_ARG_VALUE",
                      "The SQL query contains no statements.");
  } else if (JS_IsException(object = rt_object_new(ctx, &sql_statement_class, target, &self))) {
    rt_sqlite.finalize(handle);
  } else {
    self->owner = JS_DupValue(ctx, argv[0]);
    self->connection = connection;
    self->flags = flags;
    sql_adopt(connection, &self->child, handle);
  }
  return sql_finish(ctx, connection, object);
}

static void mark(JSRuntime *engine, void *data, JS_MarkFunc *visit) {
  sql_statement *self = data;
  JS_MarkValue(engine, self->owner, visit);
  JS_MarkValue(engine, self->parameters, visit);
}

static void finalize(JSRuntime *engine, void *data) {
  sql_statement *self = data;
  if (self->child.handle != NULL)
    sql_discard_child(self->connection, &self->child);
  forget_columns(engine, self);
  JS_FreeValueRT(engine, self->parameters);
  JS_FreeValueRT(engine, self->owner);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_MAGIC_DEF("all", 2, execute, ALL),
    JS_CFUNC_MAGIC_DEF("get", 2, execute, GET),
    JS_CFUNC_MAGIC_DEF("iterate", 2, execute, ITERATE),
    JS_CFUNC_MAGIC_DEF("run", 2, execute, RUN),
    JS_CFUNC_DEF("close", 0, close_statement),
    JS_CFUNC_DEF("columns", 0, columns),
    JS_CFUNC_DEF("counter", 2, read_counter),
    JS_CFUNC_DEF("isOpen", 0, is_open),
    JS_CFUNC_DEF("parameterCount", 0, count_parameters),
    JS_CFUNC_DEF("reset", 0, reset),
    JS_CFUNC_DEF("setFlag", 2, set_flag),
    JS_CFUNC_DEF("step", 1, step),
    JS_CFUNC_DEF("text", 1, text_of),
};

rt_class sql_statement_class = {
    .name = "Statement",
    .size = sizeof(sql_statement),
    .construct = construct,
    .construct_length = 4,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .mark = mark,
    .finalize = finalize,
};
