// Finds what a scheduled ancestor left for this process. The environment would be the easier way,
// but programs compare and print theirs.
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clock/clock.h"

enum {
  MAX_ANCESTORS = 32
};

static pid_t parent_of(pid_t pid) {
  char text[256];
  snprintf(text, sizeof text, "/proc/%d/stat", pid);
  int fd = open(text, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return 0;
  ssize_t length = read(fd, text, sizeof text - 1);
  close(fd);
  text[MAX(length, 0)] = '\0';
  const char *name_end = strrchr(text, ')');
  return name_end != NULL ? (pid_t)strtol(name_end + strlen(") S "), NULL, 10) : 0;
}

static bool read_birth(const char *folder, pid_t pid, gy_birth *birth) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%d.child", folder, pid);
  int fd = open(path, O_RDWR | O_CLOEXEC);
  if (fd < 0)
    return false;
  bool is_whole = read(fd, birth, sizeof *birth) == sizeof *birth;
  // Only once, however many programs the process goes on to execute.
  if (is_whole && birth->late_ms > 0 &&
      pwrite(fd, &(int32_t){0}, sizeof birth->late_ms, offsetof(gy_birth, late_ms)) > 0)
    poll(NULL, 0, birth->late_ms);
  close(fd);
  return is_whole;
}

bool clock_find_birth(gy_birth *birth) {
  const char *folder = secure_getenv("GYRE_PLAN");
  pid_t pid = getpid();
  for (int depth = 0; folder != NULL && pid > 1 && depth < MAX_ANCESTORS; depth++) {
    if (read_birth(folder, pid, birth))
      return true;
    pid = parent_of(pid);
  }
  return false;
}
