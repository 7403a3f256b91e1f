// The system calls behind each file request. They run on a pool thread, or on the caller's.
#include <limits.h>
#include <stdlib.h>
#include <sys/statfs.h>
#include <sys/uio.h>

#include "base/bufs.h"
#include "base/error.h"
#include "fs/request.h"
#include "os/clock.h"
#include "os/descriptor.h"

static ssize_t read_bytes(int fd, const struct iovec *bufs, int count, int64_t offset) {
  if (count > 1)
    return offset < 0 ? readv(fd, bufs, count) : preadv(fd, bufs, count, offset);
  // These spare the kernel fetching the list.
  return offset < 0 ? read(fd, bufs->iov_base, bufs->iov_len)
                    : pread(fd, bufs->iov_base, bufs->iov_len, offset);
}

static ssize_t write_bytes(uv_fs_t *req) {
  uv_buf_t *bufs = req->bufs;
  size_t total = 0;
  for (unsigned left = req->nbufs; left > 0;) {
    const struct iovec *parts = (const struct iovec *)bufs;
    int count = MIN(left, IOV_MAX);
    ssize_t result =
        GY_RETRY(req->offset < 0 ? writev(req->file, parts, count)
                                 : pwritev(req->file, parts, count, req->offset + total));
    if (result < 0 || (result == 0 && gy_bufs_length(bufs, count) > 0))
      return total > 0 ? (ssize_t)total : result;
    total += result;
    gy_bufs_advance(&bufs, &left, result);
  }
  return total;
}

static int get_status(uv_fs_t *req, int fd, const char *path, int flags) {
  int error = gy_fs_status(fd, path, flags, &req->statbuf);
  if (error == 0)
    req->ptr = &req->statbuf;
  return error;
}

static int keep_result(uv_fs_t *req, void *copy) {
  req->ptr = copy;
  return copy != NULL ? 0 : UV_ENOMEM;
}

static int get_file_system(uv_fs_t *req) {
  struct statfs found;
  int error = GY_RETRY(statfs(req->path, &found));
  if (error != 0)
    return error;
  uv_statfs_t facts = {found.f_type,  found.f_bsize,  found.f_blocks,
                       found.f_bfree, found.f_bavail, found.f_files,
                       found.f_ffree, found.f_frsize, {0}};
  return keep_result(req, gy_memdup(&facts, sizeof facts));
}

static int read_link(uv_fs_t *req) {
  char target[PATH_MAX + 1];
  ssize_t length = GY_RETRY(readlink(req->path, target, PATH_MAX));
  if (length < 0)
    return length;
  target[length] = '\0';
  return keep_result(req, gy_strdup(target));
}

static int resolve(uv_fs_t *req) {
  char path[PATH_MAX];
  return realpath(req->path, path) == NULL ? gy_last_error() : keep_result(req, gy_strdup(path));
}

static int make_temporary_file(uv_fs_t *req) {
  int fd = gy_result(mkostemp((char *)req->path, O_CLOEXEC));
  if (fd < 0)
    *(char *)req->path = '\0';
  return fd;
}

static struct timespec timespec_of(double seconds) {
  if (isinf(seconds) || isnan(seconds))
    return (struct timespec){.tv_nsec = isnan(seconds) ? UTIME_OMIT : UTIME_NOW};
  // Far beyond any file system's range, and within that of time_t.
  seconds = MAX(MIN(seconds, 1e18), -1e18);
  struct timespec time = {.tv_sec = seconds};
  time.tv_nsec = (seconds - time.tv_sec) * GY_NS_PER_S;
  if (time.tv_nsec < 0)
    time = (struct timespec){time.tv_sec - 1, time.tv_nsec + GY_NS_PER_S};
  return time;
}

static int set_times(const uv_fs_t *req) {
  struct timespec times[] = {timespec_of(req->u.times.access_s),
                             timespec_of(req->u.times.modify_s)};
  if (req->fs_type == UV_FS_FUTIME)
    return GY_RETRY(futimens(req->file, times));
  return GY_RETRY(utimensat(AT_FDCWD, req->path, times,
                            req->fs_type == UV_FS_LUTIME ? AT_SYMLINK_NOFOLLOW : 0));
}

ssize_t gy_fs_perform(uv_fs_t *req) {
  const char *path = req->path;
  int fd = req->file;
  switch (req->fs_type) {
  case UV_FS_OPEN: return GY_RETRY(open(path, req->flags | O_CLOEXEC, req->mode));
  case UV_FS_CLOSE: return gy_close(fd);
  case UV_FS_READ:
    // Not retried: a signal is how a program ends a read that would block for ever.
    return gy_result(
        read_bytes(fd, (const struct iovec *)req->bufs, MIN(req->nbufs, IOV_MAX), req->offset));
  case UV_FS_WRITE: return write_bytes(req);
  case UV_FS_FTRUNCATE: return GY_RETRY(ftruncate(fd, req->offset));
  case UV_FS_FSYNC: return GY_RETRY(fsync(fd));
  case UV_FS_FDATASYNC: return GY_RETRY(fdatasync(fd));
  case UV_FS_SENDFILE:
    return gy_fs_send_file(fd, req->u.transfer.source, req->offset, req->u.transfer.length);
  case UV_FS_COPYFILE: return gy_fs_copy_file(path, req->new_path, req->flags);

  case UV_FS_STAT: return get_status(req, AT_FDCWD, path, 0);
  case UV_FS_LSTAT: return get_status(req, AT_FDCWD, path, AT_SYMLINK_NOFOLLOW);
  case UV_FS_FSTAT: return fd < 0 ? UV_EBADF : get_status(req, fd, "", AT_EMPTY_PATH);
  case UV_FS_STATFS: return get_file_system(req);
  case UV_FS_ACCESS: return GY_RETRY(access(path, req->mode));

  case UV_FS_CHMOD: return GY_RETRY(chmod(path, req->mode));
  case UV_FS_FCHMOD: return GY_RETRY(fchmod(fd, req->mode));
  case UV_FS_CHOWN: return GY_RETRY(chown(path, req->u.owner.uid, req->u.owner.gid));
  case UV_FS_LCHOWN: return GY_RETRY(lchown(path, req->u.owner.uid, req->u.owner.gid));
  case UV_FS_FCHOWN: return GY_RETRY(fchown(fd, req->u.owner.uid, req->u.owner.gid));
  case UV_FS_UTIME:
  case UV_FS_LUTIME:
  case UV_FS_FUTIME: return set_times(req);

  case UV_FS_UNLINK: return GY_RETRY(unlink(path));
  case UV_FS_RENAME: return GY_RETRY(rename(path, req->new_path));
  case UV_FS_LINK: return GY_RETRY(link(path, req->new_path));
  case UV_FS_SYMLINK: return GY_RETRY(symlink(path, req->new_path));
  case UV_FS_READLINK: return read_link(req);
  case UV_FS_REALPATH: return resolve(req);
  case UV_FS_MKSTEMP: return make_temporary_file(req);

  case UV_FS_MKDIR: return GY_RETRY(mkdir(path, req->mode));
  case UV_FS_MKDTEMP: return mkdtemp((char *)path) != NULL ? 0 : gy_last_error();
  case UV_FS_RMDIR: return GY_RETRY(rmdir(path));
  case UV_FS_SCANDIR: return gy_fs_scan_folder(req);
  case UV_FS_OPENDIR: return gy_fs_open_folder(req);
  case UV_FS_READDIR: return gy_fs_read_folder(req->ptr);
  case UV_FS_CLOSEDIR: return gy_fs_close_folder(req);
  default: return UV_ENOSYS;
  }
}
