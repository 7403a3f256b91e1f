// Copying between files, inside the kernel where it can.
#include <linux/fs.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>

#include "base/error.h"
#include "fs/request.h"
#include "os/descriptor.h"

enum {
  BUFFER_BYTES = 64 << 10,
  CHUNK_BYTES = 1 << 30,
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
    ssize_t count = gy_fs_send_file(to, from, offset, CHUNK_BYTES);
    if (count <= 0)
      return count;
    offset += count;
  }
}

// Sets *is_spoilt once the destination no longer holds what it did.
static int overwrite(int to, int from, const struct stat *source, int flags, bool *is_spoilt) {
  struct stat target;
  if (fstat(to, &target) != 0)
    return gy_last_error();
  if (target.st_dev == source->st_dev && target.st_ino == source->st_ino)
    return 0;
  if (S_ISREG(target.st_mode)) {
    int error = target.st_size > 0 ? GY_RETRY(ftruncate(to, 0)) : 0;
    if (error != 0)
      return error;
    *is_spoilt = true;
    // Only root may give a file away, and some mounts keep no modes: the copy stands without.
    GY_RETRY(fchown(to, source->st_uid, source->st_gid));
    error = GY_RETRY(fchmod(to, source->st_mode));
    if (error != 0 && error != UV_EPERM)
      return error;
  }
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
