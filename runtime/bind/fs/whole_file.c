/* readFile and writeFile. Each is one job for the pool, from opening to closing, as in Node. */
#include <gyre.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "bind/fs/private.h"

#define MAX_FILE_SIZE INT32_MAX /* the largest Buffer */
#define FIRST_GUESS 65536       /* for a file that does not tell its size */

typedef struct file_job {
  rt_request base;
  uv_work_t work;
  void (*transfer)(struct file_job *job, uv_file fd);
  char *path; /* if NULL, `fd` is the caller's and stays open */
  int32_t fd;
  int32_t flags;
  uint32_t mode;
  bool flush;
  int encoding;
  rt_bytes bytes;      /* from malloc when reading, held when writing */
  uint64_t oversize;   /* the size of a file that is too large to read */
  int status;          /* of the first call that failed, */
  const char *syscall; /* and its name */
} file_job;

/* Ends a synchronous request, noting a failure. */
static int settle(file_job *job, uv_fs_t *request, int status, const char *syscall) {
  if (request != NULL)
    uv_fs_req_cleanup(request);
  if (status < 0 && job->status == 0) {
    job->status = status;
    job->syscall = syscall;
  }
  return status;
}

static void read_all(file_job *job, uv_file fd) {
  uv_fs_t request;
  if (settle(job, &request, uv_fs_fstat(NULL, &request, fd, NULL), "fstat") < 0)
    return;
  size_t size = S_ISREG(request.statbuf.st_mode) ? request.statbuf.st_size : 0;
  rt_bytes *bytes = &job->bytes;
  for (size_t room = 0; size == 0 || bytes->length < size;) {
    if (size > MAX_FILE_SIZE || bytes->length > MAX_FILE_SIZE) {
      job->oversize = size > 0 ? size : bytes->length;
      return;
    }
    if (bytes->length == room) {
      room = size > 0 ? size : room > 0 ? room * 2 : FIRST_GUESS;
      uint8_t *larger = realloc(bytes->data, room);
      if (settle(job, NULL, larger ? 0 : UV_ENOMEM, "read") < 0)
        return;
      bytes->data = larger;
    }
    uv_buf_t rest = {.base = (char *)bytes->data + bytes->length, .len = room - bytes->length};
    int count = settle(job, &request, uv_fs_read(NULL, &request, fd, &rest, 1, -1, NULL), "read");
    if (count <= 0)
      return;
    bytes->length += count;
  }
}

static void write_all(file_job *job, uv_file fd) {
  uv_fs_t request;
  for (uv_buf_t rest = {.base = (char *)job->bytes.data, .len = job->bytes.length}; rest.len > 0;) {
    int count = settle(job, &request, uv_fs_write(NULL, &request, fd, &rest, 1, -1, NULL), "write");
    if (count < 0)
      return;
    rest.base += count;
    rest.len -= count;
  }
  if (job->flush)
    settle(job, &request, uv_fs_fsync(NULL, &request, fd, NULL), "fsync");
}

static void run(uv_work_t *work) {
  file_job *job = work->data;
  uv_fs_t request;
  if (job->path == NULL) {
    job->transfer(job, job->fd);
    return;
  }
  int fd = uv_fs_open(NULL, &request, job->path, job->flags, job->mode, NULL);
  if (settle(job, &request, fd, "open") < 0)
    return;
  job->fd = fd;
  job->transfer(job, fd);
  settle(job, &request, uv_fs_close(NULL, &request, fd, NULL), "close");
}

static JSValue finish(JSContext *ctx, file_job *job) {
  uint8_t *contents = job->transfer == read_all ? job->bytes.data : NULL;
  JSValue result = JS_UNDEFINED;
  if (job->oversize > 0) {
    result = rt_throw(ctx, RT_RANGE_ERROR, "ERR_FS_FILE_TOO_LARGE",
                      "File size (%llu) is greater than 2 GiB", (unsigned long long)job->oversize);
  } else if (job->status < 0) {
    result = rt_uv_error(ctx, job->status, job->syscall, job->fd < 0 ? job->path : NULL, NULL);
    if (!JS_IsException(result))
      result = JS_Throw(ctx, result);
  } else if (contents != NULL && job->encoding != FS_AS_BUFFER) {
    result = rt_decode(ctx, job->encoding, contents, job->bytes.length);
  } else if (contents != NULL) {
    result = rt_buffer_take(ctx, contents, job->bytes.length);
    contents = NULL;
  }
  free(contents);
  js_free(ctx, job->path);
  return result;
}

static void on_done(uv_work_t *work, int status) {
  file_job *job = work->data;
  fs_complete(&job->base, finish(rt_context(), job));
}

static int read_arguments(JSContext *ctx, file_job *job, JSValueConst *argv) {
  if (rt_to_int32(ctx, argv[2], &job->flags) < 0)
    return -1;
  if (job->transfer == read_all) {
    if (fs_to_encoding(ctx, argv[3], &job->encoding) < 0)
      return -1;
  } else {
    if (rt_request_hold(ctx, &job->base, argv[3], &job->bytes) < 0)
      return -1;
    if (rt_to_uint32(ctx, argv[4], &job->mode) < 0)
      return -1;
    job->flush = JS_ToBool(ctx, argv[5]);
  }
  if (JS_IsNumber(argv[1]))
    return rt_to_int32(ctx, argv[1], &job->fd);
  return (job->path = fs_to_path(ctx, argv[1])) ? 0 : -1;
}

static JSValue start(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int writes) {
  file_job *job = rt_request_new(ctx, sizeof *job, argv[0]);
  if (job == NULL)
    return JS_EXCEPTION;
  job->base.resource_name = "FSReqCallback";
  job->work.data = job;
  job->transfer = writes ? write_all : read_all;
  job->fd = -1;
  job->mode = 0666;
  JSValue result = JS_EXCEPTION;
  if (read_arguments(ctx, job, argv) == 0) {
    if (JS_IsUndefined(argv[0])) {
      run(&job->work);
    } else if (settle(job, NULL, gyre_queue_file_work(rt_loop(), &job->work, run, on_done),
                      "open") == 0) {
      return JS_UNDEFINED;
    }
    result = finish(ctx, job);
  }
  rt_request_free(&job->base);
  return result;
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_MAGIC_DEF("readFile", 4, start, false),
    JS_CFUNC_MAGIC_DEF("writeFile", 6, start, true),
};

int fs_export_whole_files(JSContext *ctx, JSValueConst exports) {
  return RT_EXPORT(ctx, exports, functions);
}
