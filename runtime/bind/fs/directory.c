/* A directory that is read a batch at a time. */
#include "bind/fs/private.h"

typedef struct {
  uv_dir_t *dir; /* NULL unless open */
  bool busy;
  uv_dirent_t entries[32];
} directory;

typedef enum {
  OPEN,
  READ,
  CLOSE
} step;

typedef struct {
  rt_request base; /* its receiver keeps the directory alive */
  uv_fs_t uv;
  directory *owner;
  step step;
  char *path;
  int encoding;
} directory_request;

static rt_class directory_class;

static JSValue finish(JSContext *ctx, directory_request *request, ssize_t status) {
  static const char *const syscalls[] = {"opendir", "readdir", "closedir"};
  directory *self = request->owner;
  JSValue result = JS_UNDEFINED;
  self->busy = false;
  if (status < 0) {
    result = rt_uv_error(ctx, status, syscalls[request->step], request->path, NULL);
    if (!JS_IsException(result))
      result = JS_Throw(ctx, result);
  } else if (request->step == OPEN) {
    self->dir = request->uv.ptr;
    self->dir->dirents = self->entries;
    self->dir->nentries = RT_COUNT(self->entries);
  } else if (request->step == READ) {
    result = JS_NewArray(ctx);
    bool failed = false;
    for (uint32_t i = 0, index = 0; i < status && !failed; i++) {
      failed = fs_add_entry(ctx, result, &index, &self->entries[i], request->encoding, true);
    }
    result = rt_unless_failed(ctx, result, failed);
  }
  uv_fs_req_cleanup(&request->uv);
  js_free(ctx, request->path);
  return result;
}

static void on_done(uv_fs_t *uv) {
  directory_request *request = uv->data;
  fs_complete(&request->base, finish(rt_context(), request, uv->result));
}

static int submit(directory_request *request, uv_fs_cb done) {
  uv_dir_t *dir = request->owner->dir;
  request->owner->busy = true;
  if (request->step == OPEN)
    return uv_fs_opendir(rt_loop(), &request->uv, request->path, done);
  if (request->step == READ)
    return uv_fs_readdir(rt_loop(), &request->uv, dir, done);
  request->owner->dir = NULL;
  return uv_fs_closedir(rt_loop(), &request->uv, dir, done);
}

static JSValue perform(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv,
                       int kind) {
  directory *self = rt_unwrap(ctx, object, &directory_class);
  if (self == NULL)
    return JS_EXCEPTION;
  if (self->busy || (self->dir == NULL) != (kind == OPEN))
    return rt_throw_uv(ctx, UV_EBADF, "readdir");
  directory_request *request = rt_request_new(ctx, sizeof *request, argv[0]);
  if (request == NULL)
    return JS_EXCEPTION;
  request->base.receiver = JS_DupValue(ctx, object);
  request->uv.data = request;
  request->owner = self;
  request->step = kind;
  JSValue result = JS_EXCEPTION;
  if (kind == OPEN ? (request->path = fs_to_path(ctx, argv[1])) != NULL
                   : fs_to_encoding(ctx, argv[1], &request->encoding) == 0) {
    bool waits = JS_IsUndefined(argv[0]);
    int status = submit(request, waits ? NULL : on_done);
    if (!waits && status >= 0)
      return JS_UNDEFINED;
    result = finish(ctx, request, status);
  }
  rt_request_free(&request->base);
  return result;
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  directory *self;
  return rt_object_new(ctx, &directory_class, new_target, &self);
}

static void finalize(JSRuntime *engine, void *data) {
  directory *self = data;
  if (self->dir == NULL || self->busy)
    return;
  uv_fs_t request;
  uv_fs_closedir(NULL, &request, self->dir, NULL);
  uv_fs_req_cleanup(&request);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_MAGIC_DEF("open", 2, perform, OPEN),
    JS_CFUNC_MAGIC_DEF("read", 2, perform, READ),
    JS_CFUNC_MAGIC_DEF("close", 2, perform, CLOSE),
};

static rt_class directory_class = {
    .name = "Directory",
    .size = sizeof(directory),
    .construct = construct,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .finalize = finalize,
};

int fs_export_directory(JSContext *ctx, JSValueConst exports) {
  return rt_class_export(ctx, exports, &directory_class);
}
