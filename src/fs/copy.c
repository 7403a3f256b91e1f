// Copying between files, inside the kernel where it can.
#include <linux/fs.h>
#include <linux/magic.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/statfs.h>

#include "base/error.h"
#include "fs/request.h"
#include "loop/hooks.h"
#include "os/descriptor.h"

// The kernel's headers have these since Linux 5.17.
#ifndef CIFS_SUPER_MAGIC
#define CIFS_SUPER_MAGIC 0xff534d42
#define SMB2_SUPER_MAGIC 0xfe534d42
#endif

enum {
  BUFFER_BYTES = 64 << 10,
  MAX_TRANSFER_BYTES = 0x7ffff000, // the most that Linux moves in one call
};

// What has been read from a pipe cannot be put back, so this waits until all of it is written.
static ssize_t write_fully(int fd, const char *bytes, size_t length) {
  for (size_t written = 0; written < length;) {
    ssize_t count = GY_RETRY(write(fd, bytes + written, length - written));
    if (count == UV_EAGAIN)
      poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1);
    else if (count < 0)
      return written > 0 ? (ssize_t)written : count;
    else
      written += count;
  }
  return length;
}

static ssize_t copy_through_memory(int to, int from, int64_t offset, size_t length) {
  char buffer[BUFFER_BYTES];
  size_t total = 0;
  while (total < length) {
    size_t wanted = MIN(length - total, sizeof buffer);
    ssize_t got = GY_RETRY(pread(from, buffer, wanted, offset + total));
    if (got == UV_ESPIPE)
      got = GY_RETRY(read(from, buffer, wanted));
    ssize_t put = got > 0 ? write_fully(to, buffer, got) : got;
    if (put <= 0)
      return total > 0 ? (ssize_t)total : put;
    total += put;
    if (put < got)
      break;
  }
  return total;
}

// Each way suits only some kinds of file, and file systems refuse with many different errors. A
// real fault recurs in the next way.
ssize_t gy_fs_send_file(int to, int from, int64_t offset, size_t length) {
  // The kernel and libuv refuse to append at all. We do it by hand, up to the size of one call.
  if (length > MAX_TRANSFER_BYTES && fcntl(to, F_GETFL) & O_APPEND)
    return UV_EINVAL;
  length = MIN(length, MAX_TRANSFER_BYTES);
  off_t position = offset;
  ssize_t result = GY_RETRY(copy_file_range(from, &position, to, NULL, length, 0));
  // Files in /proc seem empty to that call.
  if (result <= 0)
    result = GY_RETRY(sendfile(to, from, &position, length));
  if (result == UV_EINVAL || result == UV_ENOSYS || result == UV_ESPIPE || result == UV_EXDEV)
    result = copy_through_memory(to, from, offset, length);
  return result;
}

static int copy_contents(int to, int from, int flags) {
  if (flags & (UV_FS_COPYFILE_FICLONE | UV_FS_COPYFILE_FICLONE_FORCE)) {
    int error = GY_RETRY(ioctl(to, FICLONE, from));
    if (error == 0 || flags & UV_FS_COPYFILE_FICLONE_FORCE)
      return error;
  }
  for (int64_t offset = 0;;) {
    ssize_t count = gy_fs_send_file(to, from, offset, MAX_TRANSFER_BYTES);
    if (count <= 0)
      return count;
    offset += count;
  }
}

static bool is_on_windows_share(int fd) {
  struct statfs system;
  if (fstatfs(fd, &system) != 0)
    return false;
  uint32_t type = system.f_type;
  return type == SMB_SUPER_MAGIC || type == SMB2_SUPER_MAGIC || type == CIFS_SUPER_MAGIC;
}

// A Windows share may keep no modes, and libuv copies to it all the same.
static int set_mode(int fd, mode_t mode) {
  int error = GY_RETRY(fchmod(fd, mode));
  return error == UV_EPERM && is_on_windows_share(fd) ? 0 : error;
}

// Sets *is_spoilt once the destination holds nothing that is worth keeping.
static int overwrite(int to, int from, const struct stat *source, int flags, bool *is_spoilt) {
  struct stat target;
  if (fstat(to, &target) != 0)
    return gy_last_error();
  if (target.st_dev == source->st_dev && target.st_ino == source->st_ino)
    return 0;
  if (S_ISREG(target.st_mode)) {
    *is_spoilt = target.st_size == 0;
    // Learns whether the mode is ours to set while the old contents are still whole.
    int error = *is_spoilt ? 0 : set_mode(to, target.st_mode);
    if (error == 0 && !*is_spoilt)
      error = GY_RETRY(ftruncate(to, 0));
    if (error != 0)
      return error;
    *is_spoilt = true;
    // Only root may give a file away: the copy stands without.
    GY_RETRY(fchown(to, source->st_uid, source->st_gid));
    error = set_mode(to, source->st_mode);
    if (error != 0)
      return error;
  }
  GY_STEER(within_file_call);
  // Devices and pipes have no end to copy up to.
  return S_ISREG(source->st_mode) ? copy_contents(to, from, flags) : 0;
}

static int copy_to(const char *path, int from, int flags) {
  struct stat source;
  if (fstat(from, &source) != 0)
    return gy_last_error();
  if (S_ISDIR(source.st_mode))
    return UV_EISDIR;
  int exclusive = flags & UV_FS_COPYFILE_EXCL ? O_EXCL : 0;
  int to = GY_RETRY(open(path, O_WRONLY | O_CREAT | O_CLOEXEC | exclusive, source.st_mode));
  if (to < 0)
    return to;
  bool is_spoilt = false;
  int error = overwrite(to, from, &source, flags, &is_spoilt);
  int close_error = gy_close(to);
  error = error != 0 ? error : close_error;
  if (error != 0 && is_spoilt)
    unlink(path);
  return error;
}

ssize_t gy_fs_copy_file(const char *from, const char *to, int flags) {
  int fd = GY_RETRY(open(from, O_RDONLY | O_CLOEXEC));
  if (fd < 0)
    return fd;
  int error = copy_to(to, fd, flags);
  gy_close(fd);
  return error;
}
