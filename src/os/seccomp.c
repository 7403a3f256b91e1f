#include "os/seccomp.h"

#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "os/pseudo_file.h"

// Negative if it is not told, as before Linux 5.9.
static long count_filters(const char *status_file) {
  static const char label[] = "\nSeccomp_filters:";
  char text[4096];
  const char *line = gy_read_text(status_file, text, sizeof text) < 0 ? NULL : strstr(text, label);
  return line == NULL ? -1 : strtol(line + strlen(label), NULL, 10);
}

bool gy_has_own_seccomp_filter(void) {
  if (prctl(PR_GET_SECCOMP) == 0)
    return false;
  return count_filters("/proc/thread-self/status") != 1 || count_filters("/proc/1/status") != 1;
}
