#include "report.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bun.h"
#include "named.h"
#include "remember.h"
#include "unseen.h"

enum {
  EXIT_CANNOT_RUN = 126
};

static pid_t named_pid;

// Under qemu, stat() of this name describes the emulator.
static bool stat_executable(struct stat *status) {
  int fd = open("/proc/self/exe", O_PATH | O_CLOEXEC);
  if (fd < 0)
    return false;
  bool is_known = fstat(fd, status) == 0;
  close(fd);
  return is_known;
}

// The process number alone would not do: `sh -c` executes its last command in its own process.
static bool has_named_identity(const char *named) {
  struct stat status;
  char identity[NAMED_IDENTITY_BYTES];
  if (strtol(named, NULL, 10) != getpid() || !stat_executable(&status))
    return false;
  format_identity(identity, &status);
  return strcmp(identity, named) == 0;
}

void report_start(void) {
  unseen_start();
  const char *named = getenv(NAMED_VARIABLE);
  if (named != NULL && has_named_identity(named))
    named_pid = getpid();
}

bool report_is_wanted(void) {
  return unseen_is_wanted() || named_pid == getpid();
}

static bool is_first_report(const loaded_object *object) {
  static _Atomic(const void *) reported[16];
  return remember(reported, sizeof reported / sizeof *reported, object->segments);
}

void report_unseen(const loaded_object *object, const char *reason, bool may_refuse) {
  if (!report_is_wanted() || !is_first_report(object))
    return;
  bun_role bun = object->index == 0 ? bun_find_role() : BUN_IS_NOT;
  // What it starts is either seen or listed.
  if (bun == BUN_LAUNCHES)
    return;
  char path[PATH_MAX] = "";
  const char *program = readlink("/proc/self/exe", path, sizeof path - 1) > 0
                            ? path
                            : (const char *)getauxval(AT_EXECFN);
  const char *library = object->path[0] != '\0' ? object->path : NULL;
  unseen_append(program, reason, library);
  if (named_pid != getpid())
    return;
  dprintf(STDERR_FILENO,
          may_refuse ? "gyre: cannot replace the libuv in %s: %s\n"
                     : "gyre: %s is running on its own libuv: %s\n",
          library != NULL ? library : program, reason);
  if (may_refuse && bun == BUN_MAY_RUN_CODE)
    dprintf(STDERR_FILENO, "gyre: if Bun only starts Node here, write: -- sh -c 'bun ...'\n");
  if (may_refuse)
    _exit(EXIT_CANNOT_RUN);
}
