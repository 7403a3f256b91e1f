#include "bind/sqlite/connection.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "core/link.h"

JSValue sql_throw_state(JSContext *ctx, const char *message) {
  return rt_throw(ctx, RT_ERROR, "ERR_INVALID_STATE", "%s", message);
}

sql_connection *sql_unwrap_open(JSContext *ctx, JSValueConst value) {
  sql_connection *self = rt_unwrap(ctx, value, &sql_connection_class);
  if (self == NULL || self->db != NULL)
    return self;
  sql_throw_state(ctx, "database is not open");
  return NULL;
}

int sql_check_usable(JSContext *ctx, const sql_connection *self) {
  if (!self->is_authorizing)
    return 0;
  sql_throw_state(ctx, "database cannot be accessed from an authorizer callback");
  return -1;
}

sql_connection *sql_unwrap_usable(JSContext *ctx, JSValueConst value) {
  sql_connection *self = sql_unwrap_open(ctx, value);
  return self == NULL || sql_check_usable(ctx, self) < 0 ? NULL : self;
}

void sql_hold(sql_connection *self, sql_held *held, JSValue value) {
  assert(held->link == NULL);
  held->value = value;
  RT_LINK(&self->held, held);
}

void sql_release(sql_held *held) {
  if (held->link == NULL)
    return;
  RT_UNLINK(held);
  JS_FreeValueRT(JS_GetRuntime(rt_context()), held->value);
}

void sql_adopt(sql_connection *self, sql_child *child, void *handle) {
  assert(child->handle == NULL && handle != NULL);
  child->handle = handle;
  RT_LINK(&self->children, child);
}

void sql_end_child(sql_connection *self, sql_child *child) {
  assert(child->handle != NULL);
  void *handle = child->handle;
  child->handle = NULL;
  RT_UNLINK(child);
  bool was_muted = self->is_muted;
  self->is_muted = true;
  if (child->is_session)
    rt_sqlite.session_delete(handle);
  else
    rt_sqlite.finalize(handle);
  self->is_muted = was_muted;
}

void sql_discard_child(sql_connection *self, sql_child *child) {
  /* An authorizer can run beneath a session's own hook. */
  sql_child *orphan = child->is_session && self->callbacks > 0 ? calloc(1, sizeof *orphan) : NULL;
  if (orphan == NULL) {
    sql_end_child(self, child);
    return;
  }
  RT_UNLINK(child);
  *orphan = (sql_child){.handle = child->handle, .next = self->orphans};
  self->orphans = orphan;
}

void sql_keep_error(sql_connection *self) {
  assert(!self->has_error);
  self->error = JS_GetException(rt_context());
  self->has_error = true;
}

JSValue sql_call(sql_connection *self, JSValueConst function, int argc, JSValue *argv) {
  assert(sql_can_call(self));
  JSContext *ctx = rt_context();
  bool is_whole = true;
  for (int i = 0; i < argc; i++)
    is_whole = is_whole && !JS_IsException(argv[i]);
  self->callbacks++;
  JSValue result = is_whole ? JS_Call(ctx, function, JS_UNDEFINED, argc, argv) : JS_EXCEPTION;
  for (int i = 0; i < argc; i++)
    JS_FreeValue(ctx, argv[i]);
  self->callbacks--;
  if (JS_IsException(result))
    sql_keep_error(self);
  return result;
}

/* Subscribers may do anything, so they hear of a query only once the library has returned. */
static int note_query(unsigned event, void *data, void *statement, void *duration_ns) {
  sql_connection *self = data;
  JSContext *ctx = rt_context();
  static _Thread_local JSAtom has_subscribers;
  if (self->is_muted)
    return 0;
  if (has_subscribers == JS_ATOM_NULL)
    has_subscribers = rt_atom(ctx, "hasSubscribers");
  JSValue is_heard = JS_GetProperty(ctx, self->channel, has_subscribers);
  JS_FreeValue(ctx, is_heard);
  if (!JS_IsBool(is_heard) || !JS_VALUE_GET_BOOL(is_heard))
    return 0;
  if (self->query_values == 0)
    self->queries = JS_NewArray(ctx);
  char *text = rt_sqlite.expanded_sql(statement);
  rt_set_index(ctx, self->queries, self->query_values++,
               sql_new_string(ctx, text != NULL ? text : rt_sqlite.sql(statement)));
  rt_set_index(ctx, self->queries, self->query_values++,
               JS_NewInt64(ctx, *(sqlite3_int64 *)duration_ns));
  rt_sqlite.free(text);
  return 0;
}

static JSValue publish_queries(JSContext *ctx, sql_connection *self, JSValue result) {
  JSValue error = JS_IsException(result) ? JS_GetException(ctx) : JS_UNDEFINED;
  JSValue queries = self->queries;
  self->queries = JS_UNDEFINED;
  self->query_values = 0;
  JSValue outcome = JS_Call(ctx, self->publish, JS_UNDEFINED, 1, &queries);
  JS_FreeValue(ctx, queries);
  JS_FreeValue(ctx, outcome);
  if (!JS_IsException(outcome))
    return JS_IsException(result) ? JS_Throw(ctx, error) : result;
  JS_FreeValue(ctx, error);
  return rt_unless_failed(ctx, result, true);
}

JSValue sql_finish(JSContext *ctx, sql_connection *self, JSValue result) {
  if (self->has_error) {
    JS_FreeValue(ctx, result);
    result = JS_Throw(ctx, self->error);
    self->error = JS_UNDEFINED;
    self->has_error = false;
  }
  return self->query_values > 0 && self->callbacks == 0 ? publish_queries(ctx, self, result)
                                                        : result;
}

static void shut(sql_connection *self) {
  if (self->db == NULL)
    return;
  self->is_muted = true;
  while (self->children != NULL)
    sql_end_child(self, self->children);
  while (self->orphans != NULL) {
    sql_child *orphan = self->orphans;
    self->orphans = orphan->next;
    rt_sqlite.session_delete(orphan->handle);
    free(orphan);
  }
  /* A backup can keep the library's side alive for longer than this structure. */
  rt_sqlite.trace_v2(self->db, 0, NULL, NULL);
  rt_sqlite.set_authorizer(self->db, NULL, NULL);
  rt_sqlite.close_v2(self->db);
  self->db = NULL;
  while (self->held != NULL)
    sql_release(self->held);
}

static JSValue construct(JSContext *ctx, JSValueConst target, int argc, JSValueConst *argv) {
  int32_t timeout_ms;
  if (rt_to_int32(ctx, argv[2], &timeout_ms) < 0)
    return JS_EXCEPTION;
  const char *path = rt_to_cstring(ctx, argv[0]);
  if (path == NULL)
    return JS_EXCEPTION;
  sql_connection *self;
  JSValue object = rt_object_new(ctx, &sql_connection_class, target, &self);
  if (JS_IsException(object)) {
    JS_FreeCString(ctx, path);
    return object;
  }
  int mode =
      JS_ToBool(ctx, argv[1]) ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  /* A backup reads from a pool thread, hence the mutex. */
  int status =
      rt_sqlite.open_v2(path, &self->db, mode | SQLITE_OPEN_URI | SQLITE_OPEN_FULLMUTEX, NULL);
  JS_FreeCString(ctx, path);
  if (status != SQLITE_OK) {
    sql_throw(ctx, self->db);
    return rt_unless_failed(ctx, object, true);
  }
  /* Debian's build overwrites what is deleted, and Node's does not. */
  rt_sqlite.exec(self->db, "PRAGMA secure_delete = 0", NULL, NULL, NULL);
  rt_sqlite.busy_timeout(self->db, timeout_ms);
  self->channel = JS_DupValue(ctx, argv[3]);
  self->publish = JS_DupValue(ctx, argv[4]);
  rt_sqlite.trace_v2(self->db, SQLITE_TRACE_PROFILE, note_query, self);
  return object;
}

static JSValue close_connection(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  sql_connection *self = sql_unwrap_open(ctx, object);
  if (self == NULL)
    return JS_EXCEPTION;
  if (self->callbacks > 0)
    return sql_throw_state(ctx, "database cannot be closed while in a callback");
  shut(self);
  return JS_UNDEFINED;
}

static JSValue execute(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  sql_connection *self = sql_unwrap_usable(ctx, object);
  const char *text = self == NULL ? NULL : sql_to_cstring(ctx, argv[0]);
  if (text == NULL)
    return JS_EXCEPTION;
  int status = rt_sqlite.exec(self->db, text, NULL, NULL, NULL);
  JS_FreeCString(ctx, text);
  return sql_finish(ctx, self, status == SQLITE_OK ? JS_UNDEFINED : sql_throw(ctx, self->db));
}

static JSValue is_transaction(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  sql_connection *self = sql_unwrap_open(ctx, object);
  return self == NULL ? JS_EXCEPTION : JS_NewBool(ctx, !rt_sqlite.get_autocommit(self->db));
}

static JSValue locate(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  sql_connection *self = sql_unwrap_open(ctx, object);
  const char *name = self == NULL ? NULL : sql_to_cstring(ctx, argv[0]);
  if (name == NULL)
    return JS_EXCEPTION;
  const char *path = rt_sqlite.db_filename(self->db, name);
  JS_FreeCString(ctx, name);
  return sql_new_string(ctx, path == NULL || *path == '\0' ? NULL : path);
}

static JSValue configure(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  sql_connection *self = sql_unwrap_usable(ctx, object);
  int32_t option;
  if (self == NULL || rt_to_int32(ctx, argv[0], &option) < 0)
    return JS_EXCEPTION;
  /* Those before it take other arguments. */
  assert(option >= SQLITE_DBCONFIG_ENABLE_FKEY);
  int status = rt_sqlite.db_config(self->db, option, JS_ToBool(ctx, argv[1]), (int *)NULL);
  return JS_NewBool(ctx, status == SQLITE_OK);
}

static JSValue limit(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  sql_connection *self = sql_unwrap_open(ctx, object);
  int32_t id, value;
  if (self == NULL || rt_to_int32(ctx, argv[0], &id) < 0 || rt_to_int32(ctx, argv[1], &value) < 0 ||
      (value >= 0 && sql_check_usable(ctx, self) < 0))
    return JS_EXCEPTION;
  return JS_NewInt32(ctx, rt_sqlite.limit(self->db, id, value));
}

static JSValue load_extension(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  if (rt_sqlite.load_extension == NULL)
    return sql_throw_lack(ctx, "loadable extensions");
  sql_connection *self = sql_unwrap_usable(ctx, object);
  const char *path = self == NULL ? NULL : sql_to_cstring(ctx, argv[0]);
  if (path == NULL)
    return JS_EXCEPTION;
  const char *entry = JS_IsString(argv[1]) ? JS_ToCString(ctx, argv[1]) : NULL;
  char *message = NULL;
  JSValue result = JS_UNDEFINED;
  int status = rt_sqlite.load_extension(self->db, path, entry, &message);
  if (status != SQLITE_OK) {
    result = rt_throw(ctx, RT_ERROR, "ERR_LOAD_SQLITE_EXTENSION", "%s",
                      message != NULL ? message : rt_sqlite.errstr(status));
  }
  rt_sqlite.free(message);
  JS_FreeCString(ctx, entry);
  JS_FreeCString(ctx, path);
  return sql_finish(ctx, self, result);
}

static JSValue serialize(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  if (rt_sqlite.serialize == NULL)
    return sql_throw_lack(ctx, "sqlite3_serialize");
  sql_connection *self = sql_unwrap_usable(ctx, object);
  const char *name = self == NULL ? NULL : sql_to_cstring(ctx, argv[0]);
  if (name == NULL)
    return JS_EXCEPTION;
  sqlite3_int64 size = -1;
  unsigned char *image = rt_sqlite.serialize(self->db, name, &size, 0);
  /* An empty database gets its first page, as in later versions, or it could not be read back. */
  if (size == 0 && rt_sqlite.get_autocommit(self->db) &&
      rt_sqlite.exec(self->db, "BEGIN IMMEDIATE; COMMIT", NULL, NULL, NULL) == SQLITE_OK) {
    rt_sqlite.free(image);
    image = rt_sqlite.serialize(self->db, name, &size, 0);
  }
  JS_FreeCString(ctx, name);
  JSValue result = size < 0 ? sql_throw(ctx, self->db) : sql_new_blob(ctx, image, size);
  rt_sqlite.free(image);
  return sql_finish(ctx, self, result);
}

static void end_statements(sql_connection *self) {
  /* Ending one can free others, so each search starts afresh. */
  for (sql_child *child = self->children; child != NULL;) {
    if (child->is_session) {
      child = child->next;
    } else {
      sql_end_child(self, child);
      child = self->children;
    }
  }
}

static JSValue deserialize(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  if (rt_sqlite.deserialize == NULL)
    return sql_throw_lack(ctx, "sqlite3_deserialize");
  sql_connection *self = sql_unwrap_open(ctx, object);
  rt_bytes bytes;
  if (self == NULL || rt_to_bytes(ctx, argv[0], &bytes) < 0)
    return JS_EXCEPTION;
  if (self->callbacks > 0)
    return sql_throw_state(ctx, "database cannot be deserialized while in a callback");
  const char *name = sql_to_cstring(ctx, argv[1]);
  if (name == NULL)
    return JS_EXCEPTION;
  unsigned char *image = rt_sqlite.malloc64(bytes.length);
  int status = SQLITE_NOMEM;
  if (image != NULL) {
    memcpy(image, bytes.data, bytes.length);
    end_statements(self);
    sqlite3_int64 size = (sqlite3_int64)bytes.length;
    status = rt_sqlite.deserialize(self->db, name, image, size, size,
                                   SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_RESIZEABLE);
  }
  JS_FreeCString(ctx, name);
  return sql_finish(ctx, self, status == SQLITE_OK ? JS_UNDEFINED : sql_throw(ctx, self->db));
}

static void mark(JSRuntime *engine, void *data, JS_MarkFunc *visit) {
  sql_connection *self = data;
  JSValue values[] = {self->error, self->authorizer, self->channel, self->publish, self->queries};
  for (int i = 0; i < RT_COUNT(values); i++)
    JS_MarkValue(engine, values[i], visit);
  for (sql_held *held = self->held; held != NULL; held = held->next)
    JS_MarkValue(engine, held->value, visit);
}

static void finalize(JSRuntime *engine, void *data) {
  sql_connection *self = data;
  shut(self);
  JSValue values[] = {self->error, self->authorizer, self->channel, self->publish, self->queries};
  for (int i = 0; i < RT_COUNT(values); i++)
    JS_FreeValueRT(engine, values[i]);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_DEF("applyChangeset", 3, sql_apply_changeset),
    JS_CFUNC_DEF("close", 0, close_connection),
    JS_CFUNC_DEF("configure", 2, configure),
    JS_CFUNC_DEF("define", 5, sql_define_function),
    JS_CFUNC_DEF("deserialize", 2, deserialize),
    JS_CFUNC_DEF("exec", 1, execute),
    JS_CFUNC_DEF("isTransaction", 0, is_transaction),
    JS_CFUNC_DEF("limit", 2, limit),
    JS_CFUNC_DEF("loadExtension", 2, load_extension),
    JS_CFUNC_DEF("location", 1, locate),
    JS_CFUNC_DEF("serialize", 1, serialize),
    JS_CFUNC_DEF("setAuthorizer", 1, sql_set_authorizer),
};

rt_class sql_connection_class = {
    .name = "Connection",
    .size = sizeof(sql_connection),
    .construct = construct,
    .construct_length = 5,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .mark = mark,
    .finalize = finalize,
};
