#include "base/libc.h"

int gy_statx(int fd, const char *path, int flags, unsigned mask, struct statx *status) {
  return (int)syscall(SYS_statx, fd, path, flags, mask, status);
}
