#include "fs/request.h"

#include <limits.h>
#include <string.h>

#include "base/alloc.h"
#include "loop/dispatch.h"
#include "pool/pool.h"

enum {
  MAX_BRIEF_BYTES = 64 << 10
};

bool gy_fs_begin(uv_loop_t *loop, uv_fs_t *req, uv_fs_type type, uv_fs_cb cb) {
  if (req == NULL)
    return false;
  req->type = UV_FS;
  req->fs_type = type;
  req->loop = loop;
  req->cb = cb;
  req->result = 0;
  req->ptr = NULL;
  req->path = req->new_path = NULL;
  req->owns_paths = false;
  req->bufs = NULL;
  memset(req->reserved, 0,
         sizeof req->reserved); // a recorder reads it, also if the pool is skipped
  gy_job_init(&req->job);
  return true;
}

static void free_bufs(uv_fs_t *req) {
  if (req->bufs != req->inline_bufs)
    gy_free(req->bufs);
  req->bufs = NULL;
}

static void make_calls(uv_fs_t *req) {
  GY_OBSERVE(before_file_call, req);
  int fault = GY_ASK(0, before_file_call, req);
  req->result = fault != 0 ? fault : gy_fs_perform(req);
  GY_STEER(after_file_call, req);
  GY_OBSERVE(after_file_call, req);
}

static void perform(gy_job *job) {
  make_calls(gy_job_request(job));
}

static void after_performing(gy_job *job, int status) {
  uv_fs_t *req = gy_job_request(job);
  if (status != 0)
    req->result = status;
  free_bufs(req); // some programs never clean up after a read or write
  GY_DISPATCH(GY_CALL_FS, req, req->cb, req);
}

static bool is_brief(const uv_fs_t *req) {
  switch (req->fs_type) {
  case UV_FS_READ:
  case UV_FS_WRITE: return req->nbufs == 1 && req->bufs[0].len <= MAX_BRIEF_BYTES;
  case UV_FS_COPYFILE:
  case UV_FS_SENDFILE:
  case UV_FS_FSYNC:
  case UV_FS_FDATASYNC:
  case UV_FS_FTRUNCATE: return false;
  default: return true;
  }
}

// Even a read that the page cache could answer goes to the pool. RWF_NOWAIT does not keep it from
// waiting for a fanotify listener, such as a virus scanner, and no call tells whether there is one.
int gy_fs_start(uv_fs_t *req) {
  static const gy_job_type types[] = {
      {GY_JOB_FILE, offsetof(uv_fs_t, job), perform, after_performing, false},
      {GY_JOB_FILE, offsetof(uv_fs_t, job), perform, after_performing, true}};
  if (req->cb == NULL) {
    make_calls(req);
    free_bufs(req);
    return MIN(req->result, INT_MAX); // a write may be longer, and `result` then has the count
  }
  int error = gy_job_submit(req->loop, &req->job, &types[is_brief(req)]);
  if (error != 0) {
    req->ptr = NULL;
    uv_fs_req_cleanup(req);
  }
  return error;
}

int gy_fs_start_with_paths(uv_fs_t *req, const char *path, const char *new_path) {
  if (path == NULL)
    return UV_EINVAL;
  req->owns_paths =
      req->cb != NULL || req->fs_type == UV_FS_MKDTEMP || req->fs_type == UV_FS_MKSTEMP;
  req->path = req->owns_paths ? gy_strdup(path) : path;
  req->new_path = req->owns_paths && new_path != NULL ? gy_strdup(new_path) : new_path;
  if (req->path != NULL && (req->new_path != NULL || new_path == NULL))
    return gy_fs_start(req);
  uv_fs_req_cleanup(req);
  return UV_ENOMEM;
}

static void free_result(uv_fs_t *req) {
  switch (req->fs_type) {
  case UV_FS_SCANDIR: gy_fs_free_scan(req); break;
  case UV_FS_READDIR: gy_fs_free_entries(((uv_dir_t *)req->ptr)->dirents, req->result); break;
  case UV_FS_READLINK:
  case UV_FS_REALPATH:
  case UV_FS_STATFS: gy_free(req->ptr); break;
  default: break;
  }
}

void uv_fs_req_cleanup(uv_fs_t *req) {
  if (req == NULL)
    return;
  if (req->owns_paths) {
    gy_free(req->path);
    gy_free(req->new_path);
  }
  req->path = req->new_path = NULL;
  free_bufs(req);
  if (req->ptr != NULL)
    free_result(req);
  req->ptr = NULL;
}

uv_fs_type uv_fs_get_type(const uv_fs_t *req) {
  return req->fs_type;
}

ssize_t uv_fs_get_result(const uv_fs_t *req) {
  return req->result;
}

int uv_fs_get_system_error(const uv_fs_t *req) {
  return -req->result;
}

void *uv_fs_get_ptr(const uv_fs_t *req) {
  return req->ptr;
}

const char *uv_fs_get_path(const uv_fs_t *req) {
  return req->path;
}

uv_stat_t *uv_fs_get_statbuf(uv_fs_t *req) {
  return &req->statbuf;
}
