// Records a loop's waits and callbacks. A stall is a long time between two waits.
#include <stdatomic.h>
#include <unistd.h>

#include "os/clock.h"
#include "record/recorder.h"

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
  gy_event stall = {state->busy_since_us, now_us - state->busy_since_us, .type = GY_EVENT_STALL,
                    .stall.turn = state->turns};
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

static int before_wait(uv_loop_t *loop) {
  gy_recorder *recorder = recorder_of_outermost();
  if (recorder == NULL)
    return -1;
  double now_us = recorder->wait_start_us = gy_record_now_us();
  end_stretch(recorder, now_us);
  if (recorder->snapshot_is_stale &&
      now_us - recorder->last_snapshot_us >= SNAPSHOT_INTERVAL_MS * 1e3)
    gy_record_snapshot(recorder, loop, now_us);
  return recorder->snapshot_is_stale ? SNAPSHOT_INTERVAL_MS : -1;
}

static void after_wait(uv_loop_t *loop, bool could_sleep) {
  gy_recorder *recorder = recorder_of_outermost();
  if (recorder == NULL)
    return;
  double now_us = gy_record_now_us();
  gy_event wait = {recorder->wait_start_us, now_us - recorder->wait_start_us, .type = GY_EVENT_WAIT,
                   .wait.turn = recorder->state->turns};
  gy_record_event(recorder, &wait);
  recorder->state->waiting_us += wait.duration_us;
  recorder->state->flags |= GY_THREAD_HAS_POLLED;
  recorder->polls_that_slept += could_sleep && wait.duration_us >= SHORTEST_SLEEP_US;
  begin_stretch(recorder, now_us);
}

// Nothing tells Node's agent when the main script has ended, but that its loop runs.
static void end_main_script(uv_loop_t *loop) {
  gy_recorder *recorder = loop == gy_default_loop() ? gy_this_recorder() : NULL;
  if (recorder != NULL && recorder->depth == 1 && recorder->spans->event.type == GY_EVENT_RUN &&
      recorder->spans->event.run.queue == GYRE_QUEUE_MAIN)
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
  gy_tell_if_shut_out();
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
  gy_event event = {.type = GY_EVENT_CALL, .call = {.call = call->kind, .fd = -1}};
  if (recorder->engine == NULL)
    event.name = gy_record_symbol(recorder, call->callback);
  if (handle != NULL) {
    uv_fileno(handle, &event.call.fd);
    event.call.handle_type = handle->type;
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
    gy_record_finding(
        recorder, &(gy_event){gy_record_now_us(), .origin = gy_notes_of_handle(listener)->origin,
                              .type = GY_EVENT_ACCEPT_ERROR, .accept_error.error = -error});
}

const gy_observer_hooks gy_recorder_hooks = {
    .loop_opened = on_loop_opened,
    .handle_opened = on_handle_opened,
    .handle_referenced = on_handle_referenced,
    .turn = on_turn,
    .phase = on_phase,
    .before_wait = before_wait,
    .after_wait = after_wait,
    .timer_due = on_timer_due,
    .before_call = before_call,
    .after_call = after_call,
    .job = gy_record_job,
    .file_call = gy_record_file_call,
    .accept_failed = on_accept_failed,
};
