// Attaches the scheduler, and decides which loop it controls.
#include "schedule/scheduler.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/fork_handlers.h"
#include "record/recorder.h"

gy_scheduler_state gy_scheduler;
const gy_clock_control *gy_virtual_clock;

static _Thread_local bool is_main_thread;

bool gy_schedule_controls(uv_loop_t *loop) {
  if (is_main_thread && gy_scheduler.loop == NULL)
    gy_scheduler.loop = gy_default_loop() != NULL ? gy_default_loop() : loop;
  return is_main_thread && loop == gy_scheduler.loop;
}

static int on_wait(uv_loop_t *loop, struct epoll_event *events, bool may_wait) {
  if (gy_schedule_controls(loop))
    return gy_steps_poll(loop, events, may_wait);
  uint64_t start_ns = is_main_thread ? gy_virtual_clock->flowing_ns() : 0;
  int count = gy_wait_for_events(loop, events, may_wait ? gy_sleep_limit_ms(loop) : 0);
  // Such a loop waits for a child, as in spawnSync.
  if (is_main_thread) {
    gy_time_pass(gy_virtual_clock->flowing_ns() - start_ns, false);
    gy_virtual_clock->catch_up_wall();
  }
  return count;
}

static void on_handle_opened(uv_handle_t *handle) {
  if (handle->type != UV_PROCESS)
    return;
  gy_file_times_await_tick();
  if (gy_schedule_controls(handle->loop))
    gy_time_note_spawn(handle->loop);
}

static void on_hrtime_read(void) {
  if (is_main_thread)
    gy_virtual_clock->note_programs_reading();
}

static void on_uptime_read(double *seconds) {
  static _Thread_local double offset_s;
  double now_s = (double)gy_now_ns() / GY_NS_PER_S;
  if (offset_s == 0)
    offset_s = *seconds - now_s;
  *seconds = now_s + offset_s;
}

static void leave_to_parent(void) {
  is_main_thread = false;
}

static void on_loop_opened(uv_loop_t *loop) {
  if (gy_virtual_clock != NULL || gettid() != getpid())
    return;
  gy_virtual_clock = dlsym(RTLD_DEFAULT, GY_CLOCK_SYMBOL);
  is_main_thread = true;
  gy_at_fork(NULL, NULL, leave_to_parent);
  gy_list_init(&gy_scheduler.candidates);
  gy_plan_open_log();
  gy_scheduler.plan.skips_waits = gy_scheduler.plan.skips_waits && gy_plan_claim_clock();
  gy_virtual_clock->start(gy_scheduler.plan.skips_waits);
  gy_file_times_note_present();
}

static uint64_t flowing_ns(void) {
  return gy_virtual_clock != NULL ? gy_virtual_clock->flowing_ns() : gy_now_ns();
}

static const gy_steering_hooks hooks = {
    .loop_opened = on_loop_opened,
    .handle_opened = on_handle_opened,
    .time_update = gy_time_update,
    .wait = on_wait,
    .job = gy_schedule_job,
    .keep_result = gy_schedule_keep_result,
    .pool_closing = gy_schedule_release_jobs,
    .before_file_call = gy_file_times_before_call,
    .after_file_call = gy_file_times_after_call,
    .hrtime_read = on_hrtime_read,
    .uptime_read = on_uptime_read,
    .flowing_ns = flowing_ns,
};

// GYRE_PLAN names the tool's folder, and children inherit it.
__attribute__((constructor)) static void attach_from_environment(void) {
  int saved_errno = errno;
  const char *folder = secure_getenv("GYRE_PLAN");
  if (folder != NULL && gy_may_use_folder(folder) && dlsym(RTLD_DEFAULT, GY_CLOCK_SYMBOL) != NULL &&
      gy_plan_load(folder, &gy_scheduler.plan)) {
    gy_keeps_libuv_rules = true;
    gy_steering = &hooks;
  }
  errno = saved_errno;
}
