#include "record/job_name.h"

const char *gy_file_operation_name(const uv_fs_t *req) {
  // In the order of uv_fs_type.
  static const char *const file_operations[] = {
      "custom",    "open",      "close",  "read",    "write",    "sendfile", "stat",    "lstat",
      "fstat",     "ftruncate", "utime",  "futime",  "access",   "chmod",    "fchmod",  "fsync",
      "fdatasync", "unlink",    "rmdir",  "mkdir",   "mkdtemp",  "rename",   "scandir", "link",
      "symlink",   "readlink",  "chown",  "fchown",  "realpath", "copyfile", "lchown",  "opendir",
      "readdir",   "closedir",  "statfs", "mkstemp", "lutime"};
  return file_operations[req->fs_type];
}

const char *gy_job_name(gy_job *job) {
  const uv_req_t *req = gy_job_request(job);
  return req->type == UV_FS ? gy_file_operation_name((const uv_fs_t *)req)
                            : uv_req_type_name(req->type);
}
