/* Copies a database, some pages at a time, on the thread pool. */
#include <assert.h>

#include "bind/sqlite/connection.h"

typedef struct {
  sqlite3 *target;
  sqlite3_backup *handle; /* keeps the source open, even once its connection has closed */
  bool is_stepping;
} backup;

typedef struct {
  rt_job job;
  backup *owner;
  int32_t pages;
  int status;
} step_job;

static void end(backup *self) {
  if (self->handle != NULL)
    rt_sqlite.backup_finish(self->handle);
  rt_sqlite.close_v2(self->target);
  *self = (backup){0};
}

static bool start(backup *self, sqlite3 *source, const char *const names[3]) {
  int mode = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI | SQLITE_OPEN_FULLMUTEX;
  if (rt_sqlite.open_v2(names[0], &self->target, mode, NULL) == SQLITE_OK)
    self->handle = rt_sqlite.backup_init(self->target, names[2], source, names[1]);
  return self->handle != NULL;
}

static JSValue construct(JSContext *ctx, JSValueConst target, int argc, JSValueConst *argv) {
  sql_connection *source = sql_unwrap_usable(ctx, argv[0]);
  if (source == NULL)
    return JS_EXCEPTION;
  backup *self;
  JSValue object = rt_object_new(ctx, &sql_backup_class, target, &self);
  const char *names[3] = {0};
  bool failed = JS_IsException(object);
  for (int i = 0; i < RT_COUNT(names) && !failed; i++)
    failed = (names[i] = sql_to_cstring(ctx, argv[i + 1])) == NULL;
  if (!failed && (failed = !start(self, source->db, names)))
    sql_throw(ctx, self->target);
  for (int i = 0; i < RT_COUNT(names); i++)
    JS_FreeCString(ctx, names[i]);
  return rt_unless_failed(ctx, object, failed);
}

static void copy_pages(rt_job *job) {
  step_job *step = (step_job *)job;
  step->status = rt_sqlite.backup_step(step->owner->handle, step->pages);
}

static JSValue report(JSContext *ctx, rt_job *job) {
  step_job *step = (step_job *)job;
  backup *self = step->owner;
  self->is_stepping = false;
  int status = step->status & 0xff;
  if (status != SQLITE_OK && status != SQLITE_DONE && status != SQLITE_BUSY &&
      status != SQLITE_LOCKED) {
    /* This puts the error on the target. */
    rt_sqlite.backup_finish(self->handle);
    self->handle = NULL;
    return sql_throw(ctx, self->target);
  }
  JSValue values[] = {JS_NewInt32(ctx, status),
                      JS_NewInt32(ctx, rt_sqlite.backup_pagecount(self->handle)),
                      JS_NewInt32(ctx, rt_sqlite.backup_remaining(self->handle))};
  return JS_NewArrayFrom(ctx, RT_COUNT(values), values);
}

static JSValue take_step(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  backup *self = rt_unwrap(ctx, object, &sql_backup_class);
  int32_t pages;
  if (self == NULL || rt_to_int32(ctx, argv[0], &pages) < 0)
    return JS_EXCEPTION;
  assert(self->handle != NULL && !self->is_stepping);
  step_job *step = rt_request_new(ctx, sizeof *step, argv[1]);
  if (step == NULL)
    return JS_EXCEPTION;
  step->job.request.receiver = JS_DupValue(ctx, object);
  step->job.run = copy_pages;
  step->job.finish = report;
  step->owner = self;
  step->pages = pages;
  self->is_stepping = true;
  return rt_job_run(ctx, &step->job, argv[1]);
}

static JSValue close_backup(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  backup *self = rt_unwrap(ctx, object, &sql_backup_class);
  if (self == NULL)
    return JS_EXCEPTION;
  assert(!self->is_stepping);
  end(self);
  return JS_UNDEFINED;
}

static void finalize(JSRuntime *engine, void *self) {
  end(self);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_DEF("close", 0, close_backup),
    JS_CFUNC_DEF("step", 2, take_step),
};

rt_class sql_backup_class = {
    .name = "Backup",
    .size = sizeof(backup),
    .construct = construct,
    .construct_length = 4,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .finalize = finalize,
};
