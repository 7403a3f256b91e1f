/* Starts the engine, runs the program and its loop, and ends the process. */
#include "main.h"

#include <fcntl.h>
#include <linux/close_range.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "bind/cache/cache.h"
#include "bind/timers/timers.h"
#include "core/archive.h"
#include "core/builtins.h"
#include "core/heap.h"
#include "core/interrupt.h"
#include "core/main.h"
#include "core/realm.h"
#include "core/runtime.h"
#include "core/shared.h"
#include "core/task.h"
#include "core/thread.h"
#include "core/uncaught.h"

/* Opens /dev/null on any closed standard descriptor, or the next file opened would take its number.
 */
static void fill_standard_descriptors(void) {
  struct pollfd standard[] = {{.fd = 0}, {.fd = 1}, {.fd = 2}};
  poll(standard, RT_COUNT(standard), 0);
  for (int fd = 0; fd < RT_COUNT(standard); fd++) {
    if ((standard[fd].revents & POLLNVAL) && open("/dev/null", O_RDWR) != fd)
      exit(EXIT_FAILURE);
  }
}

static bool start_engine(void) {
  JSRuntime *engine = rt_new_engine();
  if (engine == NULL)
    return false;
  if (rt_worker == NULL)
    rt_deepen_stack(engine);
  else
    JS_SetMaxStackSize(engine, rt_start.stack_bytes);
  rt_share_memory(engine);
  rt_take_jobs(engine);
  rt_track_rejections(engine);
  JSContext *ctx = rt_main_realm = rt_new_realm(engine);
  if (ctx == NULL)
    return false;
  rt_watch_interrupts(engine);
  JSValue global = JS_GetGlobalObject(ctx);
  return rt_set(ctx, global, "global", global) == 0 && rt_add_timer_globals(ctx, global) == 0 &&
         rt_keep_original_globals(ctx, global) == 0 && rt_define_lazy_globals(ctx, global) == 0;
}

/* Calls a function of the runtime's own as the main script is called. */
static void run_step(const char *id, const char *name) {
  JSContext *ctx = rt_context();
  JSValue exports = rt_require(ctx, id);
  if (JS_IsException(exports))
    rt_report_uncaught();
  if (rt_is_halted)
    return;
  rt_callback step = {.function = JS_GetPropertyStr(ctx, exports, name), .queue = RT_QUEUE_MAIN};
  JS_FreeValue(ctx, exports);
  if (!rt_enter_borrowing(&step, JS_UNDEFINED, 0, NULL))
    rt_settle();
  rt_callback_clear(&step);
}

/* Without a `process` object there are no listeners and no exit code. */
static void tell_process(const char *step) {
  if (rt_builtin_is_loaded("runtime/lib/process/global"))
    run_step("runtime/lib/process/exit", step);
}

static bool has_work(void) {
  return !rt_is_halted && rt_loop_if_made() != NULL && uv_loop_alive(rt_loop());
}

static bool run_program(const char *id) {
  if (!start_engine())
    return false;
  run_step(id, "main");
  bool is_scheduled = rt_current_observer != NULL && rt_current_observer->passes_time;
  if (!is_scheduled && has_work())
    rt_let_zero_timers_fall_due();
  rt_start.loop_ns = rt_now_ns();
  if (rt_worker != NULL)
    rt_worker->loop_ns = rt_start.loop_ns;
  do {
    if (!rt_is_halted && rt_loop_if_made() != NULL)
      uv_run(rt_loop(), UV_RUN_DEFAULT);
    tell_process("onLoopEmpty");
  } while (has_work());
  tell_process("onNaturalEnd");
  return true;
}

int rt_main(int argc, char **argv) {
  rt_start = (rt_start_facts){.argc = argc,
                              .argv = uv_setup_args(argc, argv),
                              .time_ns = rt_now_ns(),
                              .version = GYRE_VERSION,
                              .run_program = run_program};
  fill_standard_descriptors();
  /* Children get only the descriptors that they are given. */
  if (syscall(__NR_close_range, 3, ~0U, CLOSE_RANGE_CLOEXEC) < 0)
    uv_disable_stdio_inheritance();
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  /* The C library reads the zone's file once, and settles for UTC if no descriptor is free then. */
  tzset();
  size_t size;
  const uint8_t *archive = rt_archive(&size);
  if (archive != NULL)
    rt_cache_serve_pack(archive + RT_ARCHIVE_HEADER_SIZE, size - RT_ARCHIVE_HEADER_SIZE);
  if (!run_program("runtime/lib/main/index")) {
    fputs("gyre: cannot start the JavaScript engine\n", stderr);
    return EXIT_FAILURE;
  }
  rt_exit(EXIT_SUCCESS);
}
