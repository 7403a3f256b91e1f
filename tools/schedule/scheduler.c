// Attaches the scheduler to the library's hooks, and to the agent.
#include "schedule/scheduler.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/libc.h"
#include "os/clock.h"
#include "record/recorder.h"

const gy_clock_control *gy_virtual_clock;

static int on_wait(uv_loop_t *loop, struct epoll_event *events, bool may_wait) {
  if (gy_actor_owns(loop) && gy_is_varying())
    return gy_steps_poll(loop, events, may_wait);
  gy_jobs_run_meanwhile();
  uint64_t start_ns = gy_is_varying() ? gy_real_ns() : 0;
  int count = gy_wait_for_events(loop, events, may_wait ? gy_sleep_limit_ms(loop) : 0);
  // Such a loop waits for a child, as in spawnSync.
  if (gy_is_varying())
    gy_time_count_wait(gy_real_ns() - start_ns);
  return count;
}

static void on_handle_opened(uv_handle_t *handle) {
  gy_names_handle_opened(handle);
  if (handle->type == UV_PROCESS && gy_self != NULL)
    gy_family_before_spawn(handle);
}

static void on_hrtime_read(void) {
  if (gy_is_varying())
    gy_virtual_clock->note_programs_reading();
}

static void on_uptime_read(double *seconds) {
  static _Thread_local double offset_s;
  double now_s = (double)gy_now_ns() / GY_NS_PER_S;
  if (offset_s == 0)
    offset_s = *seconds - now_s;
  *seconds = now_s + offset_s;
}

static void on_loop_opened(uv_loop_t *loop) {
  if (gy_virtual_clock != NULL || gy_thread_id() != getpid())
    return;
  gy_virtual_clock = dlsym(RTLD_DEFAULT, GY_CLOCK_SYMBOL);
  gy_virtual_clock->before_sleeps(gy_jobs_run_meanwhile);
  gy_plan_load_trials();
  gy_log_open();
  gy_family_watch_forks();
  gy_actor_open_main(loop);
  if (gy_schedule_is_harmless())
    gy_make_harmless();
}

static uint64_t flowing_ns(void) {
  return gy_virtual_clock != NULL ? gy_virtual_clock->process_ns() : gy_now_ns();
}

static const gy_steering_hooks hooks = {
    .loop_opened = on_loop_opened,
    .handle_opened = on_handle_opened,
    .handle_closed = gy_names_handle_closed,
    .before_call = gy_names_before_call,
    .time_update = gy_time_update,
    .wait = on_wait,
    .job = gy_schedule_job,
    .keep_result = gy_schedule_keep_result,
    .pool_closing = gy_schedule_release_pool,
    .before_attempt = gy_fault_at_attempt,
    .before_read = gy_streams_before_read,
    .before_write = gy_streams_before_write,
    .after_contact = gy_time_after_contact,
    .before_file_call = gy_file_calls_before,
    .within_file_call = gy_file_calls_within,
    .after_file_call = gy_file_calls_after,
    .hrtime_read = on_hrtime_read,
    .uptime_read = on_uptime_read,
    .flowing_ns = flowing_ns,
};

// GYRE_PLAN names the tool's folder, and children inherit it.
__attribute__((constructor)) static void attach_from_environment(void) {
  int saved_errno = errno;
  const char *folder = secure_getenv("GYRE_PLAN");
  if (folder != NULL && gy_may_use_folder(folder) && dlsym(RTLD_DEFAULT, GY_CLOCK_SYMBOL) != NULL &&
      gy_plan_load_settings(folder)) {
    gy_keeps_libuv_rules = true;
    gy_steering = &hooks;
    gy_observer = &gy_recorder_hooks; // to hear of callbacks; without a folder they record nothing
  }
  errno = saved_errno;
}

static double join(const char *worker_id) {
  // `node --test` gives its children the agent a second time.
  static _Thread_local bool has_joined;
  if (has_joined)
    return -2;
  has_joined = true;
  if (gy_self == NULL)
    gy_schedule_begin_worker((int)strtol(worker_id, NULL, 10));
  if (gy_self == NULL)
    return -1;
  gy_virtual_clock->take_wall_reading(); // the engine's own, as it started
  return (uint32_t)gy_hash_text(gy_hash_text(0, gy_self->scope->test), gy_self->scope->loop);
}

static double expect_worker(const char *id) {
  gy_schedule_expect_worker((int)strtol(id, NULL, 10));
  return 0;
}

static double is_within_test(const char *unused) {
  return strcmp(gy_self->scope->test, GY_NO_TEST) != 0;
}

static double skips_test(const char *test) {
  return gy_plan_find("only") != NULL ? gy_plan_find("only %s", test) == NULL
                                      : gy_plan_find("skip %s", test) != NULL;
}

static double begin_test(const char *test) {
  gy_actor_begin_test(test);
  return 0;
}

static double end_test(const char *unused) {
  gy_actor_end_test();
  return 0;
}

static double note(const char *json) {
  gy_log_note(json);
  return 0;
}

static double note_use(const char *what) {
  gy_log(gy_self->scope, "uses", "%s", what);
  return 0;
}

static double delay_ms(const char *unused) {
  return (double)(gy_plan.budget_ms - gy_time_budget_left_ms());
}

static double wall_ms(const char *unused) {
  return (double)gy_virtual_clock->peek_ns(CLOCK_REALTIME) / GY_NS_PER_MS;
}

const gy_agent_call gy_agent_calls[] = {
    {"join", join},
    {"expectWorker", expect_worker},
    {"isWithinTest", is_within_test},
    {"skipsTest", skips_test},
    {"beginTest", begin_test},
    {"endTest", end_test},
    {"note", note},
    {"noteUse", note_use},
    {"delayMs", delay_ms},
    {"wallMs", wall_ms},
    {NULL, NULL},
};

// A worker's JavaScript may run after it has left.
double gy_schedule_call(const gy_agent_call *entry, const char *text, uv_loop_t *loop) {
  double result = gy_self != NULL || entry->call == join ? entry->call(text) : 0;
  if (gy_self != NULL && gy_self->loop == NULL)
    gy_self->loop = loop;
  return result;
}
