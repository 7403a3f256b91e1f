// A tool catches the program's output in a file, which opening /dev/stdout would empty or write
// over. This makes every such opening append, as it would to a terminal or a pipe.
#undef _FORTIFY_SOURCE // which defines these functions inline
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>

#include "interpose.h"

// The tools mark it with the sticky bit, which means nothing on a file: see cli/tools/output.js.
static bool is_caught_output(int folder, const char *path) {
  int saved_errno = errno;
  struct stat status;
  bool is_caught = fstatat(folder, path, &status, 0) == 0 && S_ISREG(status.st_mode) &&
                   (status.st_mode & ALLPERMS) == (S_ISVTX | S_IRUSR | S_IWUSR);
  errno = saved_errno;
  return is_caught;
}

static int flags_for(int folder, const char *path, int flags) {
  bool appends = (flags & O_ACCMODE) != O_RDONLY && is_caught_output(folder, path);
  return appends ? (flags & ~O_TRUNC) | O_APPEND : flags;
}

static mode_t permissions_in(va_list rest, int flags) {
  return flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
}

EXPORTED int open(const char *file, int oflag, ...) {
  va_list rest;
  va_start(rest, oflag);
  mode_t permissions = permissions_in(rest, oflag);
  va_end(rest);
  return REAL(open)(file, flags_for(AT_FDCWD, file, oflag), permissions);
}

EXPORTED int openat(int fd, const char *file, int oflag, ...) {
  va_list rest;
  va_start(rest, oflag);
  mode_t permissions = permissions_in(rest, oflag);
  va_end(rest);
  return REAL(openat)(fd, file, flags_for(fd, file, oflag), permissions);
}

EXPORTED int creat(const char *file, mode_t mode) {
  return open(file, O_WRONLY | O_CREAT | O_TRUNC, mode);
}

static const char *modes_for(const char *path, const char *modes) {
  return *modes == 'w' && path != NULL && is_caught_output(AT_FDCWD, path) ? "a" : modes;
}

EXPORTED FILE *fopen(const char *filename, const char *modes) {
  return REAL(fopen)(filename, modes_for(filename, modes));
}

EXPORTED FILE *freopen(const char *filename, const char *modes, FILE *stream) {
  return REAL(freopen)(filename, modes_for(filename, modes), stream);
}

// On a 64-bit system these are the same functions.
EXPORTED __typeof__(open64) open64 __attribute__((alias("open")));
EXPORTED __typeof__(openat64) openat64 __attribute__((alias("openat")));
EXPORTED __typeof__(creat64) creat64 __attribute__((alias("creat")));
EXPORTED __typeof__(fopen64) fopen64 __attribute__((alias("fopen")));
EXPORTED __typeof__(freopen64) freopen64 __attribute__((alias("freopen")));
