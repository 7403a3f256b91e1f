// Attaches the recorder, the scheduler or both, as the program or its launcher asks.
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "observe/notice.h"
#include "observe/record/output.h"
#include "observe/record/recorder.h"
#include "observe/schedule/scheduler.h"

enum {
  DEFAULT_STALL_US = 50000
};

static gy_hook_table hooks;
static bool is_scheduled;
static void (*recorder_loop_opened)(uv_loop_t *loop);

static atomic_bool has_to_tell_shut_out;

static void on_loop_opened(uv_loop_t *loop) {
  if (atomic_exchange(&has_to_tell_shut_out, false))
    gy_notice_shut_out(EACCES);
  if (is_scheduled)
    gy_schedule_start();
  if (recorder_loop_opened != NULL)
    recorder_loop_opened(loop);
}

// A job is recorded from when the scheduler lets it begin.
static void on_job(struct gy_job *job, gy_job_step step) {
  if (is_scheduled && step == GY_JOB_STARTED)
    gy_schedule_job(job, step);
  if (gyre_is_recording())
    gy_record_job(job, step);
  if (is_scheduled && step != GY_JOB_STARTED)
    gy_schedule_job(job, step);
}

static void before_file_call(uv_fs_t *req) {
  if (gyre_is_recording())
    gy_record_file_call(req);
  if (is_scheduled)
    gy_file_times_before_call(req);
}

static int on_wait(uv_loop_t *loop, struct epoll_event *events, bool may_wait) {
  return gy_record_wait(loop, events, may_wait, is_scheduled ? gy_schedule_wait : NULL);
}

static void install(void) {
  hooks.loop_opened = on_loop_opened;
  hooks.job = on_job;
  hooks.before_file_call = before_file_call;
  hooks.wait = on_wait;
  gy_hooks = &hooks;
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
  hooks.keeps_libuv_rules |= (options->flags & GYRE_RECORD_AS_LIBUV) != 0;
  gy_record_add_loop_hooks(&hooks);
  recorder_loop_opened = hooks.loop_opened;
  install();
  return 0;
}

// A tool's folder is private to its user. Another's process tells the tool, if it ever has a loop.
static bool may_use(const char *folder) {
  if (faccessat(AT_FDCWD, folder, W_OK | X_OK, AT_EACCESS) == 0 || errno != EACCES)
    return true;
  has_to_tell_shut_out = true;
  install();
  return false;
}

// The launcher's wishes, which children inherit: GYRE_RECORD is "FLAGS STALL_US DETAIL FOLDER",
// and GYRE_OUTPUT the file in which it counts the output that it has read.
__attribute__((constructor)) static void attach_from_environment(void) {
  int saved_errno = errno;
  const char *record = secure_getenv("GYRE_RECORD"), *plan = secure_getenv("GYRE_PLAN");
  gy_notice_start();
  gyre_record_options options;
  int length = 0;
  if (record != NULL &&
      sscanf(record, "%u %u %u %n", &options.flags, &options.stall_us, &options.detailed_runs,
             &length) == 3 &&
      may_use(record + length)) {
    options.folder = record + length;
    gyre_record_start(&options);
    const char *counter = secure_getenv("GYRE_OUTPUT");
    if (counter != NULL)
      gy_output_follow_pipe(counter);
  }
  if (plan != NULL && may_use(plan) && gy_schedule_attach(&hooks, plan)) {
    is_scheduled = true;
    install();
  }
  errno = saved_errno;
}
