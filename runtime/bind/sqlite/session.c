/* Sessions, which record changes, and the replay of what they recorded. */
#include <limits.h>

#include "bind/sqlite/connection.h"

static const char SESSIONS[] = "the session extension";

typedef struct {
  sql_child child;
  JSValue owner;
  sql_connection *connection;
} session;

static session *unwrap_open(JSContext *ctx, JSValueConst object) {
  session *self = rt_unwrap(ctx, object, &sql_session_class);
  if (self == NULL || sql_unwrap_open(ctx, self->owner) == NULL)
    return NULL;
  if (self->child.handle != NULL)
    return self;
  sql_throw_state(ctx, "session is not open");
  return NULL;
}

static int start(session *self, const char *database, const char *table) {
  sqlite3_session *handle;
  int status = rt_sqlite.session_create(self->connection->db, database, &handle);
  if (status != SQLITE_OK)
    return status;
  self->child.is_session = true;
  sql_adopt(self->connection, &self->child, handle);
  return rt_sqlite.session_attach(handle, *table != '\0' ? table : NULL);
}

static JSValue construct(JSContext *ctx, JSValueConst target, int argc, JSValueConst *argv) {
  if (rt_sqlite.session_create == NULL)
    return sql_throw_lack(ctx, SESSIONS);
  sql_connection *connection = sql_unwrap_usable(ctx, argv[0]);
  if (connection == NULL)
    return JS_EXCEPTION;
  session *self;
  JSValue object = rt_object_new(ctx, &sql_session_class, target, &self);
  if (JS_IsException(object))
    return object;
  self->owner = JS_DupValue(ctx, argv[0]);
  self->connection = connection;
  const char *database = sql_to_cstring(ctx, argv[1]);
  const char *table = database == NULL ? NULL : sql_to_cstring(ctx, argv[2]);
  int status = table == NULL ? -1 : start(self, database, table);
  if (status > SQLITE_OK)
    sql_throw_code(ctx, status);
  JS_FreeCString(ctx, table);
  JS_FreeCString(ctx, database);
  return rt_unless_failed(ctx, object, status != SQLITE_OK);
}

static JSValue read_changes(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv,
                            int is_patch) {
  session *self = unwrap_open(ctx, object);
  if (self == NULL || sql_check_usable(ctx, self->connection) < 0)
    return JS_EXCEPTION;
  int size = 0;
  void *data = NULL;
  int status = (is_patch ? rt_sqlite.session_patchset
                         : rt_sqlite.session_changeset)(self->child.handle, &size, &data);
  JSValue result =
      status == SQLITE_OK ? sql_new_blob(ctx, data, size) : sql_throw_code(ctx, status);
  rt_sqlite.free(data);
  return sql_finish(ctx, self->connection, result);
}

static JSValue is_open(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  session *self = rt_unwrap(ctx, object, &sql_session_class);
  return self == NULL ? JS_EXCEPTION : JS_NewBool(ctx, self->child.handle != NULL);
}

static JSValue close_session(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  session *self = unwrap_open(ctx, object);
  if (self == NULL)
    return JS_EXCEPTION;
  if (self->connection->callbacks > 0)
    return sql_throw_state(ctx, "session cannot be closed while in a callback");
  sql_end_child(self->connection, &self->child);
  return JS_UNDEFINED;
}

static void mark(JSRuntime *engine, void *data, JS_MarkFunc *visit) {
  session *self = data;
  JS_MarkValue(engine, self->owner, visit);
}

static void finalize(JSRuntime *engine, void *data) {
  session *self = data;
  if (self->child.handle != NULL)
    sql_discard_child(self->connection, &self->child);
  JS_FreeValueRT(engine, self->owner);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_MAGIC_DEF("changeset", 0, read_changes, false),
    JS_CFUNC_MAGIC_DEF("patchset", 0, read_changes, true),
    JS_CFUNC_DEF("close", 0, close_session),
    JS_CFUNC_DEF("isOpen", 0, is_open),
};

rt_class sql_session_class = {
    .name = "Session",
    .size = sizeof(session),
    .construct = construct,
    .construct_length = 3,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .mark = mark,
    .finalize = finalize,
};

typedef struct {
  sql_connection *connection;
  JSValueConst filter, on_conflict;
} replay;

/* TAKES `argument`. The callback answers with a number, and `otherwise` stands for an error. */
static int ask(sql_connection *connection, JSValueConst callback, JSValue argument, int otherwise) {
  JSContext *ctx = rt_context();
  if (!sql_can_call(connection)) {
    JS_FreeValue(ctx, argument);
    return otherwise;
  }
  JSValue answer = sql_call(connection, callback, 1, &argument);
  int32_t code = otherwise;
  if (JS_IsNumber(answer))
    JS_ToInt32(ctx, &code, answer);
  JS_FreeValue(ctx, answer);
  return code;
}

static int wants_table(void *data, const char *table) {
  const replay *self = data;
  return ask(self->connection, self->filter, sql_new_string(rt_context(), table), false);
}

static int resolve_conflict(void *data, int kind, sqlite3_changeset_iter *change) {
  const replay *self = data;
  return ask(self->connection, self->on_conflict, JS_NewInt32(rt_context(), kind),
             SQLITE_CHANGESET_ABORT);
}

JSValue sql_apply_changeset(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  if (rt_sqlite.changeset_apply == NULL)
    return sql_throw_lack(ctx, SESSIONS);
  replay self = {sql_unwrap_usable(ctx, object), argv[1], argv[2]};
  rt_bytes bytes;
  if (self.connection == NULL || rt_to_bytes(ctx, argv[0], &bytes) < 0)
    return JS_EXCEPTION;
  int status = bytes.length > INT_MAX
                   ? SQLITE_TOOBIG
                   : rt_sqlite.changeset_apply(self.connection->db, (int)bytes.length, bytes.data,
                                               wants_table, resolve_conflict, &self);
  bool has_failed = status != SQLITE_OK && status != SQLITE_ABORT;
  return sql_finish(ctx, self.connection,
                    has_failed ? sql_throw_code(ctx, status)
                               : JS_NewBool(ctx, status == SQLITE_OK));
}
