// Starts recording, as the program or its launcher asks.
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "record/notice.h"
#include "record/output.h"
#include "record/recorder.h"

enum {
  DEFAULT_STALL_US = 50000
};

static atomic_bool has_to_tell_shut_out;

bool gy_may_use_folder(const char *folder) {
  if (faccessat(AT_FDCWD, folder, W_OK | X_OK, AT_EACCESS) == 0 || errno != EACCES)
    return true;
  has_to_tell_shut_out = true;
  gy_observer = &gy_recorder_hooks; // to hear of a loop; without a folder they record nothing
  return false;
}

void gy_tell_if_shut_out(void) {
  if (atomic_exchange(&has_to_tell_shut_out, false))
    gy_notice_shut_out(EACCES);
}

int gyre_record_start(const gyre_record_options *options) {
  static char folder[PATH_MAX];
  if (gyre_is_recording())
    return UV_EALREADY;
  // Absolute, since the program may change its folder before the first event.
  if (realpath(options->folder, folder) == NULL)
    return -errno;
  gy_record_options = *options;
  gy_record_options.folder = folder;
  if (options->stall_us == 0)
    gy_record_options.stall_us = DEFAULT_STALL_US;
  gy_keeps_libuv_rules |= (options->flags & GYRE_RECORD_AS_LIBUV) != 0;
  gy_observer = &gy_recorder_hooks;
  return 0;
}

// The launcher's settings, which children inherit: GYRE_RECORD is "FLAGS STALL_US DETAIL FOLDER",
// and GYRE_OUTPUT the file in which it counts the output that it has read.
__attribute__((constructor)) static void start_from_environment(void) {
  int saved_errno = errno;
  const char *record = secure_getenv("GYRE_RECORD");
  gy_notice_start();
  gyre_record_options options;
  int length = 0;
  if (record != NULL &&
      sscanf(record, "%u %u %u %n", &options.flags, &options.stall_us, &options.detailed_runs,
             &length) == 3 &&
      gy_may_use_folder(record + length)) {
    options.folder = record + length;
    gyre_record_start(&options);
    const char *counter = secure_getenv("GYRE_OUTPUT");
    if (counter != NULL)
      gy_output_follow_pipe(counter);
  }
  errno = saved_errno;
}
