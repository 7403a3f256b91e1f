/* The operations that are one libuv request each. */
#include <string.h>

#include "bind/fs/descriptors.h"
#include "bind/fs/private.h"

/* Each has its name, which is also its errors' `syscall`, and a letter for each argument: path,
 * int, long, double, encoding, boolean, or views. */
/* clang-format off */
#define OPERATIONS(X) \
  X(access, "pi") X(chmod, "pi") X(chown, "pll") X(close, "i") X(copyfile, "ppi") X(fchmod, "ii") \
  X(fchown, "ill") X(fdatasync, "i") X(fstat, "ib") X(fsync, "i") X(ftruncate, "il") \
  X(futime, "idd") X(lchown, "pll") X(link, "pp") X(lstat, "pbb") X(lutime, "pdd") X(mkdir, "pi") \
  X(mkdtemp, "pe") X(open, "pii") X(read, "ilv") X(readlink, "pe") X(realpath, "pe") \
  X(rename, "pp") X(rmdir, "p") X(scandir, "peb") X(stat, "pbb") X(statfs, "pb") X(symlink, "pp") \
  X(unlink, "p") X(utime, "pdd") X(write, "ilv")
/* clang-format on */

#define ENUMERATOR(name, arguments) OP_##name,
typedef enum {
  OPERATIONS(ENUMERATOR)
} operation;

#define DESCRIPTION(name, arguments) {#name, arguments},
static const struct {
  const char *name;
  const char *arguments;
} operations[] = {OPERATIONS(DESCRIPTION)};

typedef struct {
  rt_request base;
  uv_fs_t uv;
  operation operation;
  /* The arguments. Paths are in order; the other arrays go by position. */
  char *paths[2];
  int64_t integers[3];
  double reals[3];
  int encoding;
  uv_buf_t *views;
  uint32_t view_count;
} file_request;

static int hold_views(JSContext *ctx, file_request *request, JSValueConst list) {
  if (rt_array_length(ctx, list, &request->view_count) < 0)
    return -1;
  request->views = js_malloc(ctx, ((size_t)request->view_count + 1) * sizeof(uv_buf_t));
  if (request->views == NULL)
    return -1;
  for (uint32_t i = 0; i < request->view_count; i++) {
    rt_bytes bytes;
    JSValue view = JS_GetPropertyUint32(ctx, list, i);
    int status = JS_IsException(view) ? -1 : rt_request_hold(ctx, &request->base, view, &bytes);
    JS_FreeValue(ctx, view);
    if (status < 0)
      return -1;
    request->views[i] = (uv_buf_t){.base = (char *)bytes.data, .len = bytes.length};
  }
  return 0;
}

static int read_argument(JSContext *ctx, file_request *request, int index, JSValueConst value) {
  switch (operations[request->operation].arguments[index]) {
  case 'p': return (request->paths[index] = fs_to_path(ctx, value)) ? 0 : -1;
  case 'd': return rt_to_double(ctx, value, &request->reals[index]);
  case 'e': return fs_to_encoding(ctx, value, &request->encoding);
  case 'b': return request->integers[index] = JS_ToBool(ctx, value);
  case 'v': return hold_views(ctx, request, value);
  default: return rt_to_int64(ctx, value, &request->integers[index]);
  }
}

static int submit(file_request *request, uv_fs_cb done) {
  uv_loop_t *loop = rt_loop();
  uv_fs_t *uv = &request->uv;
  const char *path = request->paths[0];
  const char *other = request->paths[1];
  const int64_t *n = request->integers;
  const double *time = request->reals;
  switch (request->operation) {
  case OP_access: return uv_fs_access(loop, uv, path, n[1], done);
  case OP_chmod: return uv_fs_chmod(loop, uv, path, n[1], done);
  case OP_chown: return uv_fs_chown(loop, uv, path, n[1], n[2], done);
  case OP_close: fs_own_descriptor((int)n[0], false); return uv_fs_close(loop, uv, n[0], done);
  case OP_copyfile: return uv_fs_copyfile(loop, uv, path, other, n[2], done);
  case OP_fchmod: return uv_fs_fchmod(loop, uv, n[0], n[1], done);
  case OP_fchown: return uv_fs_fchown(loop, uv, n[0], n[1], n[2], done);
  case OP_fdatasync: return uv_fs_fdatasync(loop, uv, n[0], done);
  case OP_fstat: return uv_fs_fstat(loop, uv, n[0], done);
  case OP_fsync: return uv_fs_fsync(loop, uv, n[0], done);
  case OP_ftruncate: return uv_fs_ftruncate(loop, uv, n[0], n[1], done);
  case OP_futime: return uv_fs_futime(loop, uv, n[0], time[1], time[2], done);
  case OP_lchown: return uv_fs_lchown(loop, uv, path, n[1], n[2], done);
  case OP_link: return uv_fs_link(loop, uv, path, other, done);
  case OP_lstat: return uv_fs_lstat(loop, uv, path, done);
  case OP_lutime: return uv_fs_lutime(loop, uv, path, time[1], time[2], done);
  case OP_mkdir: return uv_fs_mkdir(loop, uv, path, n[1], done);
  case OP_mkdtemp: return uv_fs_mkdtemp(loop, uv, path, done);
  case OP_open: return uv_fs_open(loop, uv, path, n[1], n[2], done);
  case OP_read: return uv_fs_read(loop, uv, n[0], request->views, request->view_count, n[1], done);
  case OP_readlink: return uv_fs_readlink(loop, uv, path, done);
  case OP_realpath: return uv_fs_realpath(loop, uv, path, done);
  case OP_rename: return uv_fs_rename(loop, uv, path, other, done);
  case OP_rmdir: return uv_fs_rmdir(loop, uv, path, done);
  case OP_scandir: return uv_fs_scandir(loop, uv, path, 0, done);
  case OP_stat: return uv_fs_stat(loop, uv, path, done);
  case OP_statfs: return uv_fs_statfs(loop, uv, path, done);
  case OP_symlink: return uv_fs_symlink(loop, uv, path, other, 0, done);
  case OP_unlink: return uv_fs_unlink(loop, uv, path, done);
  case OP_utime: return uv_fs_utime(loop, uv, path, time[1], time[2], done);
  case OP_write:
    return uv_fs_write(loop, uv, n[0], request->views, request->view_count, n[1], done);
  }
  return UV_EINVAL;
}

static JSValue list_entries(JSContext *ctx, file_request *request) {
  JSValue list = JS_NewArray(ctx);
  uv_dirent_t entry;
  bool failed = false;
  for (uint32_t index = 0; !failed && uv_fs_scandir_next(&request->uv, &entry) == 0;) {
    failed = fs_add_entry(ctx, list, &index, &entry, request->encoding, request->integers[2]);
  }
  return rt_unless_failed(ctx, list, failed);
}

static JSValue result_of(JSContext *ctx, file_request *request, ssize_t status) {
  uv_fs_t *uv = &request->uv;
  operation kind = request->operation;
  if (status < 0) {
    bool optional = (kind == OP_stat || kind == OP_lstat) && request->integers[2];
    if (optional && (status == UV_ENOENT || status == UV_ENOTDIR))
      return JS_UNDEFINED;
    JSValue error =
        rt_uv_error(ctx, status, operations[kind].name, request->paths[0], request->paths[1]);
    return JS_IsException(error) ? error : JS_Throw(ctx, error);
  }
  switch (kind) {
  case OP_open: fs_note_opened((int)uv->result); return JS_NewInt64(ctx, uv->result);
  case OP_read:
  case OP_write: return JS_NewInt64(ctx, uv->result);
  case OP_stat:
  case OP_lstat:
  case OP_fstat: return fs_new_stats(ctx, &uv->statbuf, request->integers[1]);
  case OP_statfs: return fs_new_statfs(ctx, uv->ptr, request->integers[1]);
  case OP_mkdtemp: return fs_new_name(ctx, uv->path, request->encoding);
  case OP_readlink:
  case OP_realpath: return fs_new_name(ctx, uv->ptr, request->encoding);
  case OP_scandir: return list_entries(ctx, request);
  default: return JS_UNDEFINED;
  }
}

static void release(JSContext *ctx, file_request *request) {
  uv_fs_req_cleanup(&request->uv);
  js_free(ctx, request->paths[0]);
  js_free(ctx, request->paths[1]);
  js_free(ctx, request->views);
}

static void on_done(uv_fs_t *uv) {
  file_request *request = uv->data;
  JSValue result = result_of(rt_context(), request, uv->result);
  release(rt_context(), request);
  fs_complete(&request->base, result);
}

static JSValue perform(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int kind) {
  file_request *request = rt_request_new(ctx, sizeof *request, argv[0]);
  if (request == NULL)
    return JS_EXCEPTION;
  request->base.resource_name = "FSReqCallback";
  request->operation = kind;
  request->uv.data = request;
  int status = 0;
  for (int i = 0; status >= 0 && operations[kind].arguments[i]; i++) {
    status = read_argument(ctx, request, i, argv[i + 1]);
  }
  JSValue result = JS_EXCEPTION;
  if (status >= 0) {
    bool waits = JS_IsUndefined(argv[0]);
    status = submit(request, waits ? NULL : on_done);
    if (!waits && status >= 0)
      return JS_UNDEFINED;
    result = result_of(ctx, request, status);
  }
  release(ctx, request);
  rt_request_free(&request->base);
  return result;
}

static JSValue exists(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  char *path = fs_to_path(ctx, argv[0]);
  if (path == NULL)
    return JS_EXCEPTION;
  uv_fs_t request;
  int status = uv_fs_access(rt_loop(), &request, path, 0, NULL);
  uv_fs_req_cleanup(&request);
  js_free(ctx, path);
  return JS_NewBool(ctx, status == 0);
}

#define EXPORT(name, arguments) JS_CFUNC_MAGIC_DEF(#name, sizeof(arguments), perform, OP_##name),
static const JSCFunctionListEntry functions[] = {JS_CFUNC_DEF("exists", 1, exists),
                                                 OPERATIONS(EXPORT)};

int fs_export_operations(JSContext *ctx, JSValueConst exports) {
  return RT_EXPORT(ctx, exports, functions);
}
