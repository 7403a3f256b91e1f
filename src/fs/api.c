// The uv_fs_*() functions, which only put their arguments into the request.
#include "base/bufs.h"
#include "fs/request.h"

// The arguments that are numbers.
typedef struct {
  uv_file file;
  int flags;
  mode_t mode;
  int64_t offset;
  __typeof__(((uv_fs_t *)NULL)->u) u;
} numbers;

static bool begin(uv_loop_t *loop, uv_fs_t *req, uv_fs_type type, uv_fs_cb cb, numbers given) {
  if (!gy_fs_begin(loop, req, type, cb))
    return false;
  req->file = given.file;
  req->flags = given.flags;
  req->mode = given.mode;
  req->offset = given.offset;
  req->u = given.u;
  return true;
}

static int on_file(uv_loop_t *loop, uv_fs_t *req, uv_fs_type type, uv_fs_cb cb, numbers given) {
  return begin(loop, req, type, cb, given) ? gy_fs_start(req) : UV_EINVAL;
}

static int on_path(uv_loop_t *loop, uv_fs_t *req, uv_fs_type type, uv_fs_cb cb, const char *path,
                   numbers given) {
  return begin(loop, req, type, cb, given) ? gy_fs_start_with_paths(req, path, NULL) : UV_EINVAL;
}

static int on_paths(uv_loop_t *loop, uv_fs_t *req, uv_fs_type type, uv_fs_cb cb, const char *path,
                    const char *new_path, int flags) {
  if (!begin(loop, req, type, cb, (numbers){.flags = flags}) || new_path == NULL)
    return UV_EINVAL;
  return gy_fs_start_with_paths(req, path, new_path);
}

static int on_bytes(uv_loop_t *loop, uv_fs_t *req, uv_fs_type type, uv_fs_cb cb,
                    const uv_buf_t bufs[], unsigned nbufs, numbers given) {
  if (!begin(loop, req, type, cb, given) || bufs == NULL || nbufs == 0)
    return UV_EINVAL;
  if (type == UV_FS_WRITE && !gy_bufs_are_writable(bufs, nbufs))
    return UV_EINVAL;
  req->nbufs = nbufs;
  req->bufs = gy_bufs_copy(bufs, nbufs, req->inline_bufs);
  return req->bufs != NULL ? gy_fs_start(req) : UV_ENOMEM;
}

static int on_folder(uv_loop_t *loop, uv_fs_t *req, uv_fs_type type, uv_fs_cb cb, uv_dir_t *dir) {
  if (!gy_fs_begin(loop, req, type, cb) || dir == NULL)
    return UV_EINVAL;
  if (type == UV_FS_READDIR && (dir->dir == NULL || dir->dirents == NULL))
    return UV_EINVAL;
  req->ptr = dir;
  return gy_fs_start(req);
}

int uv_fs_open(uv_loop_t *loop, uv_fs_t *req, const char *path, int flags, int mode, uv_fs_cb cb) {
  return on_path(loop, req, UV_FS_OPEN, cb, path, (numbers){.flags = flags, .mode = mode});
}

int uv_fs_read(uv_loop_t *loop, uv_fs_t *req, uv_file file, const uv_buf_t bufs[],
               unsigned int nbufs, int64_t offset, uv_fs_cb cb) {
  return on_bytes(loop, req, UV_FS_READ, cb, bufs, nbufs,
                  (numbers){.file = file, .offset = MAX(offset, -1)});
}

int uv_fs_write(uv_loop_t *loop, uv_fs_t *req, uv_file file, const uv_buf_t bufs[],
                unsigned int nbufs, int64_t offset, uv_fs_cb cb) {
  return on_bytes(loop, req, UV_FS_WRITE, cb, bufs, nbufs,
                  (numbers){.file = file, .offset = MAX(offset, -1)});
}

int uv_fs_ftruncate(uv_loop_t *loop, uv_fs_t *req, uv_file file, int64_t offset, uv_fs_cb cb) {
  return on_file(loop, req, UV_FS_FTRUNCATE, cb, (numbers){.file = file, .offset = offset});
}

int uv_fs_sendfile(uv_loop_t *loop, uv_fs_t *req, uv_file out_fd, uv_file in_fd, int64_t in_offset,
                   size_t length, uv_fs_cb cb) {
  return on_file(loop, req, UV_FS_SENDFILE, cb,
                 (numbers){.file = out_fd, .offset = in_offset, .u.transfer = {in_fd, length}});
}

int uv_fs_copyfile(uv_loop_t *loop, uv_fs_t *req, const char *path, const char *new_path, int flags,
                   uv_fs_cb cb) {
  bool is_valid =
      !(flags & ~(UV_FS_COPYFILE_EXCL | UV_FS_COPYFILE_FICLONE | UV_FS_COPYFILE_FICLONE_FORCE));
  return on_paths(loop, req, UV_FS_COPYFILE, cb, path, is_valid ? new_path : NULL, flags);
}

int uv_fs_symlink(uv_loop_t *loop, uv_fs_t *req, const char *path, const char *new_path, int flags,
                  uv_fs_cb cb) {
  return on_paths(loop, req, UV_FS_SYMLINK, cb, path, new_path, flags);
}

int uv_fs_scandir(uv_loop_t *loop, uv_fs_t *req, const char *path, int flags, uv_fs_cb cb) {
  return on_path(loop, req, UV_FS_SCANDIR, cb, path, (numbers){.u.next_entry = 0});
}

int uv_fs_close(uv_loop_t *loop, uv_fs_t *req, uv_file file, uv_fs_cb cb) {
  return on_file(loop, req, UV_FS_CLOSE, cb, (numbers){.file = file});
}

int uv_fs_fsync(uv_loop_t *loop, uv_fs_t *req, uv_file file, uv_fs_cb cb) {
  return on_file(loop, req, UV_FS_FSYNC, cb, (numbers){.file = file});
}

int uv_fs_fdatasync(uv_loop_t *loop, uv_fs_t *req, uv_file file, uv_fs_cb cb) {
  return on_file(loop, req, UV_FS_FDATASYNC, cb, (numbers){.file = file});
}

int uv_fs_fstat(uv_loop_t *loop, uv_fs_t *req, uv_file file, uv_fs_cb cb) {
  return on_file(loop, req, UV_FS_FSTAT, cb, (numbers){.file = file});
}

int uv_fs_stat(uv_loop_t *loop, uv_fs_t *req, const char *path, uv_fs_cb cb) {
  return on_path(loop, req, UV_FS_STAT, cb, path, (numbers){0});
}

int uv_fs_lstat(uv_loop_t *loop, uv_fs_t *req, const char *path, uv_fs_cb cb) {
  return on_path(loop, req, UV_FS_LSTAT, cb, path, (numbers){0});
}

int uv_fs_statfs(uv_loop_t *loop, uv_fs_t *req, const char *path, uv_fs_cb cb) {
  return on_path(loop, req, UV_FS_STATFS, cb, path, (numbers){0});
}

int uv_fs_unlink(uv_loop_t *loop, uv_fs_t *req, const char *path, uv_fs_cb cb) {
  return on_path(loop, req, UV_FS_UNLINK, cb, path, (numbers){0});
}

int uv_fs_readlink(uv_loop_t *loop, uv_fs_t *req, const char *path, uv_fs_cb cb) {
  return on_path(loop, req, UV_FS_READLINK, cb, path, (numbers){0});
}

int uv_fs_realpath(uv_loop_t *loop, uv_fs_t *req, const char *path, uv_fs_cb cb) {
  return on_path(loop, req, UV_FS_REALPATH, cb, path, (numbers){0});
}

int uv_fs_rmdir(uv_loop_t *loop, uv_fs_t *req, const char *path, uv_fs_cb cb) {
  return on_path(loop, req, UV_FS_RMDIR, cb, path, (numbers){0});
}

int uv_fs_opendir(uv_loop_t *loop, uv_fs_t *req, const char *path, uv_fs_cb cb) {
  return on_path(loop, req, UV_FS_OPENDIR, cb, path, (numbers){0});
}

int uv_fs_mkstemp(uv_loop_t *loop, uv_fs_t *req, const char *tpl, uv_fs_cb cb) {
  return on_path(loop, req, UV_FS_MKSTEMP, cb, tpl, (numbers){0});
}

int uv_fs_mkdtemp(uv_loop_t *loop, uv_fs_t *req, const char *tpl, uv_fs_cb cb) {
  return on_path(loop, req, UV_FS_MKDTEMP, cb, tpl, (numbers){0});
}

int uv_fs_access(uv_loop_t *loop, uv_fs_t *req, const char *path, int mode, uv_fs_cb cb) {
  return on_path(loop, req, UV_FS_ACCESS, cb, path, (numbers){.mode = mode});
}

int uv_fs_chmod(uv_loop_t *loop, uv_fs_t *req, const char *path, int mode, uv_fs_cb cb) {
  return on_path(loop, req, UV_FS_CHMOD, cb, path, (numbers){.mode = mode});
}

int uv_fs_mkdir(uv_loop_t *loop, uv_fs_t *req, const char *path, int mode, uv_fs_cb cb) {
  return on_path(loop, req, UV_FS_MKDIR, cb, path, (numbers){.mode = mode});
}

int uv_fs_fchmod(uv_loop_t *loop, uv_fs_t *req, uv_file file, int mode, uv_fs_cb cb) {
  return on_file(loop, req, UV_FS_FCHMOD, cb, (numbers){.file = file, .mode = mode});
}

int uv_fs_chown(uv_loop_t *loop, uv_fs_t *req, const char *path, uv_uid_t uid, uv_gid_t gid,
                uv_fs_cb cb) {
  return on_path(loop, req, UV_FS_CHOWN, cb, path, (numbers){.u.owner = {uid, gid}});
}

int uv_fs_lchown(uv_loop_t *loop, uv_fs_t *req, const char *path, uv_uid_t uid, uv_gid_t gid,
                 uv_fs_cb cb) {
  return on_path(loop, req, UV_FS_LCHOWN, cb, path, (numbers){.u.owner = {uid, gid}});
}

int uv_fs_fchown(uv_loop_t *loop, uv_fs_t *req, uv_file file, uv_uid_t uid, uv_gid_t gid,
                 uv_fs_cb cb) {
  return on_file(loop, req, UV_FS_FCHOWN, cb, (numbers){.file = file, .u.owner = {uid, gid}});
}

int uv_fs_utime(uv_loop_t *loop, uv_fs_t *req, const char *path, double atime, double mtime,
                uv_fs_cb cb) {
  return on_path(loop, req, UV_FS_UTIME, cb, path, (numbers){.u.times = {atime, mtime}});
}

int uv_fs_lutime(uv_loop_t *loop, uv_fs_t *req, const char *path, double atime, double mtime,
                 uv_fs_cb cb) {
  return on_path(loop, req, UV_FS_LUTIME, cb, path, (numbers){.u.times = {atime, mtime}});
}

int uv_fs_futime(uv_loop_t *loop, uv_fs_t *req, uv_file file, double atime, double mtime,
                 uv_fs_cb cb) {
  return on_file(loop, req, UV_FS_FUTIME, cb, (numbers){.file = file, .u.times = {atime, mtime}});
}

int uv_fs_rename(uv_loop_t *loop, uv_fs_t *req, const char *path, const char *new_path,
                 uv_fs_cb cb) {
  return on_paths(loop, req, UV_FS_RENAME, cb, path, new_path, 0);
}

int uv_fs_link(uv_loop_t *loop, uv_fs_t *req, const char *path, const char *new_path, uv_fs_cb cb) {
  return on_paths(loop, req, UV_FS_LINK, cb, path, new_path, 0);
}

int uv_fs_readdir(uv_loop_t *loop, uv_fs_t *req, uv_dir_t *dir, uv_fs_cb cb) {
  return on_folder(loop, req, UV_FS_READDIR, cb, dir);
}

int uv_fs_closedir(uv_loop_t *loop, uv_fs_t *req, uv_dir_t *dir, uv_fs_cb cb) {
  return on_folder(loop, req, UV_FS_CLOSEDIR, cb, dir);
}
