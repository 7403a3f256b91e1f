// Records a loop's waits and callbacks. A stall is a long time between two waits.
#include <stdatomic.h>
#include <unistd.h>

#include "observe/record/recorder.h"
#include "os/clock.h"

enum {
  SNAPSHOT_INTERVAL_MS = 100,
  SHORTEST_SLEEP_US = 20, // a poll that is over sooner found its events waiting
};

static _Atomic double first_new_stall_us;

double gy_record_take_stall_start(void) {
  return atomic_exchange(&first_new_stall_us, 0);
}

static void begin_stretch(gy_recorder *recorder, double now_us) {
  recorder->state->busy_since_us = now_us;
  recorder->usage_at_wake = gy_record_usage(recorder, now_us);
}

static void end_stretch(gy_recorder *recorder, double now_us) {
  gy_thread_state *state = recorder->state;
  gy_event stall = {state->busy_since_us, now_us - state->busy_since_us, .subject = state->turns,
                    .type = GY_EVENT_STALL};
  if (state->busy_since_us == 0)
    return;
  state->busy_since_us = 0;
  state->busy_us += stall.duration_us;
  if (stall.duration_us < gy_record_options.stall_us)
    return;
  gy_record_charge(&stall, recorder->usage_at_wake, gy_record_usage(recorder, now_us));
  gy_record_event(recorder, &stall);
  gy_store_keep(state, stall.start_us);
  if (state->id == gy_store->pid)
    atomic_compare_exchange_strong(&first_new_stall_us, &(double){0}, stall.start_us);
}

// A loop that runs inside a callback or a script, as for spawnSync, is just a part of that.
static gy_recorder *recorder_of_outermost(void) {
  gy_recorder *recorder = gy_this_recorder();
  return recorder != NULL && recorder->depth == 0 ? recorder : NULL;
}

static int wait_plainly(uv_loop_t *loop, struct epoll_event *events, bool may_wait,
                        bool is_needed_soon) {
  int timeout_ms = may_wait ? gy_sleep_limit_ms(loop) : 0;
  if (is_needed_soon && (unsigned)timeout_ms > SNAPSHOT_INTERVAL_MS)
    timeout_ms = SNAPSHOT_INTERVAL_MS;
  return gy_wait_for_events(loop, events, timeout_ms);
}

int gy_record_wait(uv_loop_t *loop, struct epoll_event *events, bool may_wait,
                   gy_wait_fn *steered) {
  gy_recorder *recorder = recorder_of_outermost();
  if (recorder == NULL)
    return steered != NULL ? steered(loop, events, may_wait)
                           : wait_plainly(loop, events, may_wait, false);

  gy_event wait = {gy_record_now_us(), .subject = recorder->state->turns, .type = GY_EVENT_WAIT};
  end_stretch(recorder, wait.start_us);
  if (recorder->snapshot_is_stale &&
      wait.start_us - recorder->last_snapshot_us >= SNAPSHOT_INTERVAL_MS * 1e3)
    gy_record_snapshot(recorder, loop, wait.start_us);
  int count = steered != NULL ? steered(loop, events, may_wait)
                              : wait_plainly(loop, events, may_wait, recorder->snapshot_is_stale);

  double now_us = gy_record_now_us();
  wait.duration_us = now_us - wait.start_us;
  gy_record_event(recorder, &wait);
  recorder->state->waiting_us += wait.duration_us;
  recorder->state->flags |= GY_THREAD_HAS_POLLED;
  recorder->polls_that_slept += may_wait && wait.duration_us >= SHORTEST_SLEEP_US;
  begin_stretch(recorder, now_us);
  return count;
}

// Nothing tells Node's agent when the main script has ended, but that its loop runs.
static void end_main_script(uv_loop_t *loop) {
  gy_recorder *recorder = loop == gy_default_loop() ? gy_this_recorder() : NULL;
  if (recorder != NULL && recorder->depth == 1 && recorder->spans->event.type == GY_EVENT_RUN &&
      recorder->spans->event.kind == GYRE_QUEUE_MAIN)
    gy_span_end(recorder);
}

static void on_phase(uv_loop_t *loop, gy_phase phase) {
  end_main_script(loop);
  gy_recorder *recorder = recorder_of_outermost();
  if (recorder == NULL)
    return;
  if (phase == GY_PHASE_OUTSIDE)
    end_stretch(recorder, gy_record_now_us());
  else if (recorder->state->phase == GY_PHASE_OUTSIDE)
    begin_stretch(recorder, gy_record_now_us());
  recorder->state->phase = phase;
}

static void on_turn(uv_loop_t *loop) {
  end_main_script(loop);
  gy_recorder *recorder = recorder_of_outermost();
  if (recorder != NULL)
    recorder->state->turns++;
}

static void on_loop_opened(uv_loop_t *loop) {
  gy_recorder *recorder = gy_this_recorder();
  if (recorder == NULL)
    return;
  recorder->state->flags |= GY_THREAD_HAS_LOOP;
  recorder->snapshot_is_stale = true;
  // Otherwise a C program's lines would all appear at its end.
  if (gy_record_options.flags & GYRE_RECORD_OUTPUT && gy_store->thread_count == 1)
    setvbuf(stdout, NULL, _IOLBF, 0);
}

// An engine serves all the program's timers and immediates from a few handles of its own.
static gyre_text origin_for(const uv_handle_t *handle) {
  gy_recorder *recorder = gy_this_recorder();
  bool may_be_shared =
      handle->type == UV_TIMER || handle->type == UV_CHECK || handle->type == UV_IDLE;
  return recorder == NULL || (recorder->engine != NULL && may_be_shared)
             ? 0
             : gy_record_origin(recorder);
}

static void on_handle_opened(uv_handle_t *handle) {
  *gy_notes_of_handle(handle) = (gy_handle_notes){origin_for(handle), 0};
}

static void on_handle_referenced(uv_handle_t *handle) {
  gy_notes_of_handle(handle)->last_reference = origin_for(handle);
}

static const uv_handle_t *handle_of(const gy_call *call) {
  switch (call->kind) {
  case GY_CALL_CONNECT: return (uv_handle_t *)((uv_connect_t *)call->subject)->handle;
  case GY_CALL_WRITE: return (uv_handle_t *)((uv_write_t *)call->subject)->handle;
  case GY_CALL_SHUTDOWN: return (uv_handle_t *)((uv_shutdown_t *)call->subject)->handle;
  case GY_CALL_UDP_SEND: return (uv_handle_t *)((uv_udp_send_t *)call->subject)->handle;
  default: return call->kind < GY_CALL_CONNECT ? call->subject : NULL;
  }
}

static void before_call(const gy_call *call) {
  gy_recorder *recorder = call->kind != GY_CALL_ALLOC ? gy_this_recorder() : NULL;
  if (recorder == NULL)
    return;
  const uv_handle_t *handle = handle_of(call);
  gy_event event = {.type = GY_EVENT_CALL, .kind = call->kind};
  if (recorder->engine == NULL)
    event.name = gy_record_symbol(recorder, call->callback);
  if (handle != NULL) {
    int fd = -1;
    uv_fileno(handle, &fd);
    event.subject = (unsigned)(fd + 1) << 8 | handle->type;
    event.origin = gy_notes_of_handle(handle)->origin;
  } else {
    event.origin = gy_notes_of_request(call->subject)->origin;
  }
  bool continues = call->kind == GY_CALL_FS && ((uv_fs_t *)call->subject)->fs_type != UV_FS_CLOSE;
  recorder->inherited_origin = continues ? event.origin : 0;
  recorder->snapshot_is_stale = true;
  recorder->call_depth++;
  gy_span_begin(recorder, event);
}

static void after_call(const gy_call *call) {
  gy_recorder *recorder = call->kind != GY_CALL_ALLOC ? gy_this_recorder() : NULL;
  if (recorder == NULL)
    return;
  recorder->inherited_origin = 0;
  recorder->call_depth--;
  gy_span_end(recorder);
}

// An engine has one such timer for all of its own, and reports those itself.
static void on_timer_due(uv_timer_t *timer) {
  gy_recorder *recorder = gy_this_recorder();
  if (recorder == NULL || recorder->engine != NULL)
    return;
  gyre_task task = {GYRE_QUEUE_TIMER, gy_record_symbol(recorder, (void (*)(void))timer->timer_cb),
                    gy_notes_of_handle(timer)->origin, 0};
  gyre_record_late_timer(&task, (double)gy_now_ns() / GY_NS_PER_US - timer->timeout * 1e3);
}

static void on_accept_failed(uv_stream_t *listener, int error) {
  gy_recorder *recorder = gy_this_recorder();
  if (recorder != NULL)
    gy_record_finding(recorder, &(gy_event){gy_record_now_us(),
                                            .origin = gy_notes_of_handle(listener)->origin,
                                            .subject = -error, .type = GY_EVENT_ACCEPT_ERROR});
}

void gy_record_add_loop_hooks(gy_hook_table *hooks) {
  hooks->loop_opened = on_loop_opened;
  hooks->handle_opened = on_handle_opened;
  hooks->handle_referenced = on_handle_referenced;
  hooks->turn = on_turn;
  hooks->phase = on_phase;
  hooks->timer_due = on_timer_due;
  hooks->before_call = before_call;
  hooks->after_call = after_call;
  hooks->accept_failed = on_accept_failed;
}
