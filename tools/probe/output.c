// A tool catches the program's output in a pipe. Node and the runtime would put off a write to a
// full pipe, which would move it to another callback or lose it at process.exit(), and a schedule
// would depend on how fast the tool reads. So libgyre and the runtime are told that it is a file,
// and they write to it at once. All other code sees the pipe.
#include <errno.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "interpose.h"

// The tools mark it with the sticky bit, which means nothing on a pipe: see tools/launch/output.js.
static bool is_caught_output(const struct stat *status) {
  return status->st_mode == (S_IFIFO | S_ISVTX | S_IRUSR | S_IWUSR);
}

static bool is_gyres_code(const void *address) {
  int saved_errno = errno;
  Dl_info caller, gyre;
  bool is_gyres = dladdr(address, &caller) != 0 &&
                  dladdr(dlsym(RTLD_DEFAULT, "gyre_is_recording"), &gyre) != 0 &&
                  caller.dli_fbase == gyre.dli_fbase;
  errno = saved_errno;
  return is_gyres;
}

static int disguise(int result, struct stat *status, const void *caller) {
  if (result == 0 && is_caught_output(status) && is_gyres_code(caller))
    status->st_mode = S_IFREG | S_IRUSR | S_IWUSR;
  return result;
}

#if __GLIBC_PREREQ(2, 33)
EXPORTED int fstat(int fd, struct stat *buf) {
  return disguise(REAL(fstat)(fd, buf), buf, __builtin_return_address(0));
}

// On a 64-bit system these are the same function.
EXPORTED __typeof__(fstat64) fstat64 __attribute__((alias("fstat")));
#else
// What fstat() calls in code that is built with this glibc. Version 2.33 hides its own from
// dlsym().
EXPORTED int __fxstat(int ver, int fd, struct stat *buf) {
  int result = IS_REAL(__fxstat) ? REAL(__fxstat)(ver, fd, buf) : (int)syscall(SYS_fstat, fd, buf);
  return disguise(result, buf, __builtin_return_address(0));
}
#endif
