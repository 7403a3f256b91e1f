// A file's status, from whichever system call is allowed to give it.
#include <sys/sysmacros.h>

#include "base/error.h"
#include "base/libc.h"
#include "fs/request.h"

#define TIME_OF(time) ((uv_timespec_t){(time).tv_sec, (time).tv_nsec})

static int ask_statx(int fd, const char *path, int flags, uv_stat_t *status) {
  struct statx found;
  int error = GY_RETRY(gy_statx(fd, path, flags, STATX_BASIC_STATS | STATX_BTIME, &found));
  if (error != 0)
    return error;
  *status = (uv_stat_t){
      .st_dev = makedev(found.stx_dev_major, found.stx_dev_minor),
      .st_rdev = makedev(found.stx_rdev_major, found.stx_rdev_minor),
      .st_ino = found.stx_ino,
      .st_mode = found.stx_mode,
      .st_nlink = found.stx_nlink,
      .st_uid = found.stx_uid,
      .st_gid = found.stx_gid,
      .st_size = found.stx_size,
      .st_blksize = found.stx_blksize,
      .st_blocks = found.stx_blocks,
      .st_atim = TIME_OF(found.stx_atime),
      .st_mtim = TIME_OF(found.stx_mtime),
      .st_ctim = TIME_OF(found.stx_ctime),
      .st_birthtim = TIME_OF(found.stx_btime),
  };
  return 0;
}

static int ask_fstatat(int fd, const char *path, int flags, uv_stat_t *status) {
  struct stat found;
  int error = GY_RETRY(fstatat(fd, path, &found, flags));
  if (error != 0)
    return error;
  *status = (uv_stat_t){
      .st_dev = found.st_dev,
      .st_rdev = found.st_rdev,
      .st_ino = found.st_ino,
      .st_mode = found.st_mode,
      .st_nlink = found.st_nlink,
      .st_uid = found.st_uid,
      .st_gid = found.st_gid,
      .st_size = found.st_size,
      .st_blksize = found.st_blksize,
      .st_blocks = found.st_blocks,
      .st_atim = TIME_OF(found.st_atim),
      .st_mtim = TIME_OF(found.st_mtim),
      .st_ctim = TIME_OF(found.st_ctim),
      .st_birthtim = TIME_OF(found.st_ctim), // libuv's stand-in, since this call has none
  };
  return 0;
}

// Old container profiles refuse statx(), and so do a few file systems. A refusal is not remembered,
// because it may hold for only one file system, or one thread.
int gy_fs_status(int fd, const char *path, int flags, uv_stat_t *status) {
  int error = ask_statx(fd, path, flags, status);
  bool is_refused =
      error == UV_EPERM || error == UV_EINVAL || error == UV_ENOTSUP || error == UV_ENOSYS;
  return is_refused ? ask_fstatat(fd, path, flags, status) : error;
}
