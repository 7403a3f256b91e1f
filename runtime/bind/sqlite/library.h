/* The system's SQLite, opened on first use. */
#ifndef RT_BIND_SQLITE_LIBRARY_H
#define RT_BIND_SQLITE_LIBRARY_H

#define SQLITE_ENABLE_SESSION
#include <sqlite3.h>

#include "core/runtime.h"

/* clang-format off */
/* What every build of 3.26 or later has. */
#define SQL_REQUIRED(X)                                                                            \
  X(aggregate_context) X(backup_finish) X(backup_init) X(backup_pagecount) X(backup_remaining)     \
  X(backup_step) X(bind_blob64) X(bind_double) X(bind_int64) X(bind_null) X(bind_parameter_count)  \
  X(bind_parameter_name) X(bind_text64) X(busy_timeout) X(changes) X(clear_bindings) X(close_v2)   \
  X(column_blob) X(column_bytes) X(column_count) X(column_decltype) X(column_double)               \
  X(column_int64) X(column_name) X(column_text) X(column_type) X(create_function_v2)               \
  X(create_window_function) X(db_config) X(db_filename) X(errmsg) X(errstr) X(exec)                \
  X(expanded_sql) X(extended_errcode) X(finalize) X(free) X(get_autocommit) X(last_insert_rowid)   \
  X(libversion) X(libversion_number) X(limit) X(malloc64) X(open_v2) X(prepare_v3) X(reset)        \
  X(result_blob64) X(result_double) X(result_error) X(result_error_nomem) X(result_int64)          \
  X(result_null) X(result_text64) X(set_authorizer) X(sql) X(step) X(stmt_status) X(trace_v2)      \
  X(user_data) X(value_blob) X(value_bytes) X(value_double) X(value_int64) X(value_text)           \
  X(value_type)

/* These are NULL if the library was built without them. */
#define SQL_OPTIONAL(X)                                                                            \
  X(column_database_name) X(column_origin_name) X(column_table_name) X(deserialize)                \
  X(load_extension) X(serialize)

/* So are these, whose names have no underscore after "sqlite3". */
#define SQL_SESSIONS(X)                                                                            \
  X(changeset_apply) X(session_attach) X(session_changeset) X(session_create) X(session_delete)    \
  X(session_patchset)
/* clang-format on */

#define SQL_POINTER(name) __typeof__(sqlite3_##name) *name;
#define SQL_SESSION_POINTER(name) __typeof__(sqlite3##name) *name;

typedef struct {
  SQL_REQUIRED(SQL_POINTER)
  SQL_OPTIONAL(SQL_POINTER)
  SQL_SESSIONS(SQL_SESSION_POINTER)
} sql_library;

extern sql_library rt_sqlite;

/* Fills the table. */
int sql_load(JSContext *ctx);

/* Throws the error for a `feature` that this build of the library lacks. */
JSValue sql_throw_lack(JSContext *ctx, const char *feature);

/* Throws the last error on `db`. */
JSValue sql_throw(JSContext *ctx, sqlite3 *db);

/* Throws for a result code of which no connection has a record. */
JSValue sql_throw_code(JSContext *ctx, int code);

/* Null for NULL. */
JSValue sql_new_string(JSContext *ctx, const char *text);

/* A BigInt, or else a number, which must be exact. */
JSValue sql_new_integer(JSContext *ctx, int64_t value, bool as_bigint);

/* `data` is NULL if there is none, or if the library ran out of memory. */
JSValue sql_new_text(JSContext *ctx, const unsigned char *data, int length);
JSValue sql_new_blob(JSContext *ctx, const void *data, int64_t length);

/* Whether a BigInt fits. */
bool sql_to_int64(JSContext *ctx, JSValueConst bigint, int64_t *result);

/* A string as UTF-8, which the library reads up to its first NUL. Use JS_FreeCString. */
const char *sql_to_cstring(JSContext *ctx, JSValueConst value);

#endif
