// The loop itself: its phases in order, and when it sleeps or ends.
#include <limits.h>

#include "loop/async.h"
#include "loop/hooks.h"
#include "loop/phases.h"
#include "loop/state.h"
#include "os/clock.h"

enum {
  // Write callbacks that write again would otherwise keep the check phase from ever running.
  PENDING_ROUNDS = 8
};

static bool has_work(const uv_loop_t *loop) {
  return loop->active_handles > 0 || loop->active_reqs.count > 0;
}

static bool has_pending(const uv_loop_t *loop) {
  return !gy_list_is_empty(&gy_state(loop)->deferred);
}

static bool has_idlers(const uv_loop_t *loop) {
  return !gy_list_is_empty(&gy_state(loop)->idlers);
}

static bool may_sleep(const uv_loop_t *loop) {
  const gy_loop_state *state = gy_state(loop);
  return !loop->stop_flag && has_work(loop) && !has_pending(loop) && !has_idlers(loop) &&
         gy_list_is_empty(&state->refused) && state->last_closed == NULL;
}

static void turn(uv_loop_t *loop, uv_run_mode mode) {
  // UV_RUN_ONCE sleeps only to make progress, and these callbacks are progress.
  bool may_wait =
      mode == UV_RUN_DEFAULT || (mode == UV_RUN_ONCE && !has_pending(loop) && !has_idlers(loop));

  GY_OBSERVE(turn, loop);
  gy_run_pending(loop);
  gy_run_idle(loop);
  gy_run_prepare(loop);
  gy_state(loop)->turns++;
  gy_run_poll(loop, may_wait && may_sleep(loop));
  for (int round = 0; round < PENDING_ROUNDS && has_pending(loop); round++)
    gy_run_pending(loop);
  gy_run_check(loop);
  gy_run_closing(loop);
  gy_run_timers(loop);
}

int uv_run(uv_loop_t *loop, uv_run_mode mode) {
  if (gy_state(loop)->is_running) // deasync runs the loop within a callback
    gy_wake_use_levels(loop);
  gy_state(loop)->is_running = true;

  bool alive = uv_loop_alive(loop);
  if (!alive)
    gy_update_time(loop);
  else if (mode == UV_RUN_DEFAULT && !loop->stop_flag)
    gy_run_timers(loop);

  while (alive && !loop->stop_flag) {
    turn(loop, mode);
    alive = uv_loop_alive(loop);
    if (mode != UV_RUN_DEFAULT)
      break;
  }

  loop->stop_flag = false;
  gy_state(loop)->is_running = false;
  GY_OBSERVE(phase, loop, GY_PHASE_OUTSIDE);
  return alive;
}

void uv_stop(uv_loop_t *loop) {
  loop->stop_flag = true;
}

int uv_loop_alive(const uv_loop_t *loop) {
  return has_work(loop) || has_pending(loop) || gy_state(loop)->last_closed != NULL;
}

int uv_backend_fd(const uv_loop_t *loop) {
  gy_wake_use_levels(loop);
  return gy_state(loop)->poller.epoll_fd;
}

int uv_backend_timeout(const uv_loop_t *loop) {
  // The descriptor does not speak for the watchers that only the next turn will add.
  if (!may_sleep(loop) || !gy_list_is_empty(&gy_state(loop)->changed))
    return 0;
  const gy_wheel *wheel = &gy_state(loop)->wheel;
  return wheel->count == 0 ? -1 : gy_timeout_until(gy_wheel_earliest_ms(wheel), loop->now_ms);
}

uint64_t uv_now(const uv_loop_t *loop) {
  return loop->now_ms;
}

void uv_update_time(uv_loop_t *loop) {
  GY_STEER(time_update, loop, true);
  gy_update_time(loop);
}
