/* An open database, and what its statements, sessions and callbacks share. */
#ifndef RT_BIND_SQLITE_CONNECTION_H
#define RT_BIND_SQLITE_CONNECTION_H

#include "bind/sqlite/library.h"

/* A statement or a session, which ends when the connection does. */
typedef struct sql_child {
  void *handle; /* NULL once it has ended */
  bool is_session;
  struct sql_child *next, **link;
} sql_child;

/* A value that only the library's memory leads to. The connection marks it, and releases it at the
 * latest when it closes. All zeros means not held. */
typedef struct sql_held {
  JSValue value;
  struct sql_held *next, **link;
} sql_held;

typedef struct {
  sqlite3 *db; /* NULL once closed */
  sql_child *children;
  sql_child *orphans; /* sessions whose objects went while they could not be ended */
  sql_held *held;
  int callbacks; /* how many are running, one inside another */
  bool is_authorizing;
  bool is_abandoning; /* a statement is being reset, so an aggregate's result is of no use */
  bool is_muted;      /* something is being freed, so JavaScript must not run */
  bool has_error;     /* a callback threw `error`, and no other runs until sql_finish */
  JSValue error;
  JSValue authorizer;
  JSValue channel, publish; /* who hears of queries */
  JSValue queries;          /* an array of those not yet published: text, duration, text... */
  uint32_t query_values;
} sql_connection;

extern rt_class sql_connection_class, sql_statement_class, sql_session_class, sql_backup_class;

/* The connection behind `value`, which must be open. */
sql_connection *sql_unwrap_open(JSContext *ctx, JSValueConst value);

/* The same, for work that an authorizer must not start. */
sql_connection *sql_unwrap_usable(JSContext *ctx, JSValueConst value);
int sql_check_usable(JSContext *ctx, const sql_connection *self);

/* Throws ERR_INVALID_STATE. */
JSValue sql_throw_state(JSContext *ctx, const char *message);

/* Ends each call that may have run SQL. It TAKES `result` and returns it, unless a callback threw.
 */
JSValue sql_finish(JSContext *ctx, sql_connection *self, JSValue result);

static inline bool sql_can_call(const sql_connection *connection) {
  return !connection->is_muted && !connection->has_error;
}

/* Calls JavaScript from beneath the library, and TAKES the values in `argv`. On JS_EXCEPTION the
 * error has been kept for sql_finish, and none is pending. */
JSValue sql_call(sql_connection *self, JSValueConst function, int argc, JSValue *argv);

/* Keeps the pending exception for sql_finish. */
void sql_keep_error(sql_connection *self);

/* sql_hold TAKES `value`. */
void sql_hold(sql_connection *self, sql_held *held, JSValue value);
void sql_release(sql_held *held);

void sql_adopt(sql_connection *self, sql_child *child, void *handle);
void sql_end_child(sql_connection *self, sql_child *child);

/* For a finalizer, which may run in the middle of the library's work. */
void sql_discard_child(sql_connection *self, sql_child *child);

/* Methods of a connection that other files provide. */
JSCFunction sql_define_function, sql_set_authorizer, sql_apply_changeset;

#endif
