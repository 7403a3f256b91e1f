/* JavaScript that SQL calls: functions, aggregates and the authorizer. */
#include <assert.h>
#include <stdlib.h>

#include "bind/sqlite/connection.h"

enum {
  STEP,
  START,
  RESULT,
  INVERSE
}; /* places in the array; a scalar has only the first */
enum {
  ARGUMENTS_ON_STACK = 8
};

typedef struct {
  sql_held callbacks;
  sql_connection *connection;
  bool wants_bigints;
} function;

/* The rows that an aggregate has seen. */
typedef struct {
  sql_held state;
  bool is_window; /* its value has been asked for, so nothing reads the last one */
} group;

static JSValue from_value(JSContext *ctx, sqlite3_value *value, bool wants_bigints) {
  switch (rt_sqlite.value_type(value)) {
  case SQLITE_INTEGER: return sql_new_integer(ctx, rt_sqlite.value_int64(value), wants_bigints);
  case SQLITE_FLOAT: return JS_NewNumber(ctx, rt_sqlite.value_double(value));
  case SQLITE_TEXT: {
    const unsigned char *text = rt_sqlite.value_text(value);
    return sql_new_text(ctx, text, rt_sqlite.value_bytes(value));
  }
  case SQLITE_BLOB: {
    const void *data = rt_sqlite.value_blob(value);
    return sql_new_blob(ctx, data, rt_sqlite.value_bytes(value));
  }
  default: return JS_NULL;
  }
}

/* The error that is thrown is the callback's, so this one needs no words. */
static void fail(sqlite3_context *call) {
  rt_sqlite.result_error(call, "", 0);
}

/* TAKES `value`. */
static void set_result(sqlite3_context *call, JSValue value) {
  JSContext *ctx = rt_context();
  int64_t integer;
  double number;
  engine_bytes bytes;
  if (JS_IsException(value)) {
    fail(call);
  } else if (JS_IsNull(value) || JS_IsUndefined(value)) {
    rt_sqlite.result_null(call);
  } else if (JS_IsNumber(value)) {
    JS_ToFloat64(ctx, &number, value);
    rt_sqlite.result_double(call, number);
  } else if (JS_IsString(value)) {
    rt_text text;
    if (rt_to_utf8(ctx, value, &text) < 0)
      rt_sqlite.result_error_nomem(call);
    else
      rt_sqlite.result_text64(call, text.length > 0 ? text.data : "", text.length, SQLITE_TRANSIENT,
                              SQLITE_UTF8);
    rt_text_free(ctx, &text);
  } else if (JS_IsBigInt(value)) {
    if (sql_to_int64(ctx, value, &integer))
      rt_sqlite.result_int64(call, integer);
    else
      rt_sqlite.result_error(call, "BigInt value is too large for SQLite", -1);
  } else if (engine_get_bytes(value, &bytes)) {
    rt_sqlite.result_blob64(call, bytes.data != NULL ? bytes.data : (const void *)"", bytes.length,
                            SQLITE_TRANSIENT);
  } else if (JS_IsPromise(value)) {
    rt_sqlite.result_error(call, "Asynchronous user-defined functions are not supported", -1);
  } else {
    rt_sqlite.result_error(call, "Returned JavaScript value cannot be converted to a SQLite value",
                           -1);
  }
  JS_FreeValue(ctx, value);
}

/* Calls one of the callbacks, with an aggregate's `state`, if any, before the SQL arguments. */
static JSValue invoke(sqlite3_context *call, int which, const sql_held *state, int count,
                      sqlite3_value **values) {
  const function *self = rt_sqlite.user_data(call);
  if (!sql_can_call(self->connection))
    return JS_EXCEPTION;
  JSContext *ctx = rt_context();
  JSValue few[ARGUMENTS_ON_STACK];
  JSValue *argv = count < RT_COUNT(few) ? few : js_malloc(ctx, (count + 1u) * sizeof *argv);
  if (argv == NULL) {
    sql_keep_error(self->connection);
    return JS_EXCEPTION;
  }
  int argc = 0;
  if (state != NULL)
    argv[argc++] = JS_DupValue(ctx, state->value);
  for (int i = 0; i < count; i++)
    argv[argc++] = from_value(ctx, values[i], self->wants_bigints);
  JSValue callback = JS_GetPropertyUint32(ctx, self->callbacks.value, (uint32_t)which);
  JSValue result = sql_call(self->connection, callback, argc, argv);
  JS_FreeValue(ctx, callback);
  if (argv != few)
    js_free(ctx, argv);
  return result;
}

static void call_scalar(sqlite3_context *call, int count, sqlite3_value **values) {
  set_result(call, invoke(call, STEP, NULL, count, values));
}

/* The state of the group that `call` is about, started if need be. */
static sql_held *state_of(sqlite3_context *call) {
  sql_held *state = rt_sqlite.aggregate_context(call, sizeof(group));
  if (state == NULL || state->link != NULL)
    return state;
  JSValue start = invoke(call, START, NULL, 0, NULL);
  if (JS_IsException(start))
    return NULL;
  const function *self = rt_sqlite.user_data(call);
  sql_hold(self->connection, state, start);
  return state;
}

static void advance(sqlite3_context *call, int which, int count, sqlite3_value **values) {
  sql_held *state = state_of(call);
  JSValue next = state == NULL ? JS_EXCEPTION : invoke(call, which, state, count, values);
  if (JS_IsException(next)) {
    fail(call);
    return;
  }
  JSValue previous = state->value;
  state->value = next;
  JS_FreeValue(rt_context(), previous);
}

static void add_row(sqlite3_context *call, int count, sqlite3_value **values) {
  advance(call, STEP, count, values);
}

static void remove_row(sqlite3_context *call, int count, sqlite3_value **values) {
  advance(call, INVERSE, count, values);
}

static void give_value(sqlite3_context *call) {
  sql_held *state = state_of(call);
  if (state != NULL)
    ((group *)state)->is_window = true;
  set_result(call, state == NULL ? JS_EXCEPTION : invoke(call, RESULT, state, 0, NULL));
}

static void end_group(sqlite3_context *call) {
  const function *self = rt_sqlite.user_data(call);
  group *rows = rt_sqlite.aggregate_context(call, sizeof *rows);
  if (rows == NULL)
    return;
  if (!self->connection->is_abandoning && !rows->is_window)
    give_value(call);
  sql_release(&rows->state);
}

static void destroy(void *data) {
  function *self = data;
  sql_release(&self->callbacks);
  free(self);
}

JSValue sql_define_function(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  sql_connection *connection = sql_unwrap_usable(ctx, object);
  int32_t arity, flags;
  uint32_t count;
  if (connection == NULL || rt_to_int32(ctx, argv[1], &arity) < 0 ||
      rt_to_int32(ctx, argv[2], &flags) < 0 || rt_array_length(ctx, argv[4], &count) < 0)
    return JS_EXCEPTION;
  assert(count == STEP + 1 || count == RESULT + 1 || count == INVERSE + 1);
  const char *name = sql_to_cstring(ctx, argv[0]);
  if (name == NULL)
    return JS_EXCEPTION;
  function *self = calloc(1, sizeof *self);
  if (self == NULL) {
    JS_FreeCString(ctx, name);
    return JS_ThrowOutOfMemory(ctx);
  }
  self->connection = connection;
  self->wants_bigints = JS_ToBool(ctx, argv[3]);
  sql_hold(connection, &self->callbacks, JS_DupValue(ctx, argv[4]));
  sqlite3 *db = connection->db;
  bool is_window = count > INVERSE;
  flags |= SQLITE_UTF8;
  /* On failure, too, these call `destroy`. */
  int status = count == STEP + 1
                   ? rt_sqlite.create_function_v2(db, name, arity, flags, self, call_scalar, NULL,
                                                  NULL, destroy)
                   : rt_sqlite.create_window_function(db, name, arity, flags, self, add_row,
                                                      end_group, is_window ? give_value : NULL,
                                                      is_window ? remove_row : NULL, destroy);
  JS_FreeCString(ctx, name);
  return status == SQLITE_OK ? JS_UNDEFINED : sql_throw(ctx, db);
}

static int authorize(void *data, int action, const char *first, const char *second,
                     const char *database, const char *trigger) {
  sql_connection *connection = data;
  if (!sql_can_call(connection))
    return SQLITE_DENY;
  JSContext *ctx = rt_context();
  JSValue argv[] = {JS_NewInt32(ctx, action), sql_new_string(ctx, first),
                    sql_new_string(ctx, second), sql_new_string(ctx, database),
                    sql_new_string(ctx, trigger)};
  assert(!connection->is_authorizing);
  connection->is_authorizing = true;
  JSValue verdict = sql_call(connection, connection->authorizer, RT_COUNT(argv), argv);
  connection->is_authorizing = false;
  int32_t code = SQLITE_DENY;
  if (JS_IsNumber(verdict))
    JS_ToInt32(ctx, &code, verdict);
  JS_FreeValue(ctx, verdict);
  return code;
}

JSValue sql_set_authorizer(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  sql_connection *connection = sql_unwrap_usable(ctx, object);
  if (connection == NULL)
    return JS_EXCEPTION;
  JSValue previous = connection->authorizer;
  connection->authorizer = JS_DupValue(ctx, argv[0]);
  rt_sqlite.set_authorizer(connection->db, JS_IsNull(argv[0]) ? NULL : authorize, connection);
  JS_FreeValue(ctx, previous);
  return JS_UNDEFINED;
}
