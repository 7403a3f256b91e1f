// Idle, prepare and check handles, which differ only in when they run.
#include "loop/dispatch.h"
#include "loop/handle.h"
#include "loop/phases.h"
#include "loop/state.h"

enum {
  LINK_OFFSET = offsetof(uv_idle_t, phase_link)
};
static_assert(offsetof(uv_prepare_t, phase_link) == LINK_OFFSET, "one layout serves all three");
static_assert(offsetof(uv_check_t, phase_link) == LINK_OFFSET, "one layout serves all three");

static gy_list *link_of(void *handle) {
  return (gy_list *)((char *)handle + LINK_OFFSET);
}

static int start(void *handle, gy_list *phase) {
  gy_list_prepend(phase, link_of(handle));
  gy_handle_start(handle);
  return 0;
}

static int stop(void *handle) {
  if (gy_handle_is_active(handle))
    gy_list_remove(link_of(handle));
  gy_handle_stop(handle);
  return 0;
}

static void close_handle(uv_handle_t *handle) {
  stop(handle);
}

static inline void run_phase(uv_loop_t *loop, gy_phase phase, gy_list *handles,
                             void (*call)(void *)) {
  if (gy_list_is_empty(handles))
    return;
  GY_OBSERVE(phase, loop, phase);
  gy_list batch;
  gy_list_take(&batch, handles);
  for (gy_list *link; (link = gy_list_shift(&batch)) != NULL;) {
    gy_list_append(handles, link);
    call((char *)link - LINK_OFFSET);
  }
}

int uv_idle_init(uv_loop_t *loop, uv_idle_t *idle) {
  static const gy_handle_ops ops = {.type = UV_IDLE, .close = close_handle};
  gy_handle_init(loop, (uv_handle_t *)idle, &ops);
  return 0;
}

int uv_idle_start(uv_idle_t *idle, uv_idle_cb cb) {
  if (gy_handle_is_active(idle))
    return 0;
  idle->idle_cb = cb;
  return cb == NULL ? UV_EINVAL : start(idle, &gy_state(idle->loop)->idlers);
}

int uv_idle_stop(uv_idle_t *idle) {
  return stop(idle);
}

static void call_idle(void *handle) {
  uv_idle_t *idle = handle;
  GY_DISPATCH(GY_CALL_IDLE, idle, idle->idle_cb, idle);
}

void gy_run_idle(uv_loop_t *loop) {
  run_phase(loop, GY_PHASE_IDLE, &gy_state(loop)->idlers, call_idle);
}

int uv_prepare_init(uv_loop_t *loop, uv_prepare_t *prepare) {
  static const gy_handle_ops ops = {.type = UV_PREPARE, .close = close_handle};
  gy_handle_init(loop, (uv_handle_t *)prepare, &ops);
  return 0;
}

int uv_prepare_start(uv_prepare_t *prepare, uv_prepare_cb cb) {
  if (gy_handle_is_active(prepare))
    return 0;
  prepare->prepare_cb = cb;
  return cb == NULL ? UV_EINVAL : start(prepare, &gy_state(prepare->loop)->preparers);
}

int uv_prepare_stop(uv_prepare_t *prepare) {
  return stop(prepare);
}

static void call_prepare(void *handle) {
  uv_prepare_t *prepare = handle;
  GY_DISPATCH(GY_CALL_PREPARE, prepare, prepare->prepare_cb, prepare);
}

void gy_run_prepare(uv_loop_t *loop) {
  run_phase(loop, GY_PHASE_PREPARE, &gy_state(loop)->preparers, call_prepare);
}

int uv_check_init(uv_loop_t *loop, uv_check_t *check) {
  static const gy_handle_ops ops = {.type = UV_CHECK, .close = close_handle};
  gy_handle_init(loop, (uv_handle_t *)check, &ops);
  return 0;
}

int uv_check_start(uv_check_t *check, uv_check_cb cb) {
  if (gy_handle_is_active(check))
    return 0;
  check->check_cb = cb;
  return cb == NULL ? UV_EINVAL : start(check, &gy_state(check->loop)->checkers);
}

int uv_check_stop(uv_check_t *check) {
  return stop(check);
}

static void call_check(void *handle) {
  uv_check_t *check = handle;
  GY_DISPATCH(GY_CALL_CHECK, check, check->check_cb, check);
}

void gy_run_check(uv_loop_t *loop) {
  run_phase(loop, GY_PHASE_CHECK, &gy_state(loop)->checkers, call_check);
}
