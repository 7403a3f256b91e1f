#include "loop/dispatch.h"
#include "loop/handle.h"
#include "loop/phases.h"
#include "loop/state.h"

static void close_timer(uv_handle_t *handle) {
  uv_timer_stop((uv_timer_t *)handle);
}

int uv_timer_init(uv_loop_t *loop, uv_timer_t *handle) {
  static const gy_handle_ops ops = {.type = UV_TIMER, .close = close_timer};
  gy_handle_init(loop, (uv_handle_t *)handle, &ops);
  handle->timer_cb = NULL;
  handle->upcoming = handle;
  handle->timeout = 0;
  handle->repeat_ms = 0;
  return 0;
}

int uv_timer_start(uv_timer_t *handle, uv_timer_cb cb, uint64_t timeout, uint64_t repeat) {
  if (cb == NULL || gy_handle_is_closing(handle))
    return UV_EINVAL;
  uv_loop_t *loop = handle->loop;
  uint64_t deadline_ms = timeout > UINT64_MAX - loop->now_ms ? UINT64_MAX : loop->now_ms + timeout;
  handle->timer_cb = cb;
  handle->repeat_ms = repeat;
  if (gy_handle_is_active(handle)) {
    gy_wheel_move(&gy_state(loop)->wheel, handle, deadline_ms, loop->now_ms);
  } else {
    gy_wheel_add(&gy_state(loop)->wheel, handle, deadline_ms, loop->now_ms);
    gy_handle_start(handle);
  }
  return 0;
}

int uv_timer_stop(uv_timer_t *handle) {
  if (gy_handle_is_active(handle)) {
    gy_wheel_remove(&gy_state(handle->loop)->wheel, handle);
    gy_handle_stop(handle);
  }
  return 0;
}

int uv_timer_again(uv_timer_t *handle) {
  if (handle->timer_cb == NULL)
    return UV_EINVAL;
  if (handle->repeat_ms != 0)
    uv_timer_start(handle, handle->timer_cb, handle->repeat_ms, handle->repeat_ms);
  return 0;
}

void uv_timer_set_repeat(uv_timer_t *handle, uint64_t repeat) {
  handle->repeat_ms = repeat;
}

uint64_t uv_timer_get_repeat(const uv_timer_t *handle) {
  return handle->repeat_ms;
}

uint64_t uv_timer_get_due_in(const uv_timer_t *handle) {
  uint64_t now_ms = handle->loop->now_ms;
  return handle->timeout > now_ms ? handle->timeout - now_ms : 0;
}

void gy_run_timers(uv_loop_t *loop) {
  gy_wheel *wheel = &gy_state(loop)->wheel;
  GY_STEER(time_update, loop, false);
  gy_update_time(loop);
  if (loop->now_ms < wheel->attention_ms)
    return;
  GY_OBSERVE(phase, loop, GY_PHASE_TIMERS);
  // These two fix the set that is due: a timer started by a callback waits for the next turn.
  uint64_t now_ms = loop->now_ms, starts = wheel->starts;
  for (uv_timer_t *timer;
       (timer = gy_wheel_first_due(wheel, now_ms)) && timer->start_order < starts;) {
    assert(gy_handle_is_active(timer) && timer->timeout <= now_ms);
    GY_OBSERVE(timer_due, timer);
    uv_timer_stop(timer);
    uv_timer_again(timer);
    GY_DISPATCH(GY_CALL_TIMER, timer, timer->timer_cb, timer);
  }
}
