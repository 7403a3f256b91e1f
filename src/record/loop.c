// Records a loop's waits and callbacks.
#include <unistd.h>

#include "os/clock.h"
#include "record/recorder.h"

enum {
  SNAPSHOT_INTERVAL_MS = 100,
  SHORTEST_SLEEP_US = 20, // a poll that is over sooner found its events waiting
};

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
  gy_stretch_end(recorder, now_us);
  if (recorder->snapshot_is_stale &&
      now_us - recorder->last_snapshot_us >= SNAPSHOT_INTERVAL_MS * 1e3)
    gy_record_snapshot(recorder, loop, now_us);
  return recorder->snapshot_is_stale ? SNAPSHOT_INTERVAL_MS : -1;
}

static void after_wait(uv_loop_t *loop, bool could_sleep) {
  gy_recorder *recorder = recorder_of_outermost();
  if (recorder == NULL)
    return;
  // A small record is for findings, which need neither the waits nor the time of a mere look.
  bool is_brief =
      gy_record_options.flags & GYRE_RECORD_SMALL && recorder->state->flags & GY_THREAD_HAS_POLLED;
  double now_us = is_brief && !could_sleep ? recorder->wait_start_us : gy_record_now_us();
  gy_event wait = {recorder->wait_start_us, now_us - recorder->wait_start_us, .type = GY_EVENT_WAIT,
                   .wait.turn = recorder->state->turns};
  if (!is_brief)
    gy_record_event(recorder, &wait);
  recorder->state->waiting_us += wait.duration_us;
  recorder->state->flags |= GY_THREAD_HAS_POLLED;
  recorder->polls_that_slept += could_sleep && wait.duration_us >= SHORTEST_SLEEP_US;
  gy_stretch_begin(recorder, now_us);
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
    gy_stretch_end(recorder, gy_record_now_us());
  else if (recorder->state->phase == GY_PHASE_OUTSIDE && recorder->state->busy_since_us == 0)
    gy_stretch_begin(recorder, gy_record_now_us());
  bool is_dry = phase == GY_PHASE_OUTSIDE && !uv_loop_alive(loop);
  recorder->state->flags &= ~GY_THREAD_RAN_DRY;
  recorder->state->flags |= is_dry ? GY_THREAD_RAN_DRY : 0;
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
  if (gy_record_options.flags & GYRE_RECORD_OUTPUT &&
      __atomic_load_n(&gy_store->thread_count, __ATOMIC_RELAXED) == 1)
    setvbuf(stdout, NULL, _IOLBF, 0);
}

// A request's callback may take the next step of the same work. A handle serves all kinds of work.
static gy_context context_of(const gy_call *call, const uv_handle_t *handle) {
  if (handle != NULL) {
    const gy_handle_notes *notes = gy_notes_of_handle(handle);
    gyre_text origin = call->kind == GY_CALL_CONNECT ? notes->origin : 0;
    return (gy_context){origin, notes->route, notes->request, true};
  }
  gy_context context = gy_notes_of_request(call->subject)->context;
  if (call->kind == GY_CALL_FS && ((uv_fs_t *)call->subject)->fs_type == UV_FS_CLOSE)
    context.origin = 0;
  context.is_of_result = true;
  return context;
}

static void before_call(const gy_call *call) {
  gy_recorder *recorder = call->kind != GY_CALL_ALLOC ? gy_this_recorder() : NULL;
  if (recorder == NULL)
    return;
  const uv_handle_t *handle = gy_call_handle(call);
  gy_event event = {.type = GY_EVENT_CALL, .call = {.call = call->kind, .fd = -1}};
  if (recorder->engine == NULL)
    event.name = gy_record_symbol(recorder, call->callback);
  if (handle != NULL) {
    uv_fileno(handle, &event.call.fd);
    event.call.handle_type = handle->type;
  }
  event.origin = handle != NULL ? gy_notes_of_handle(handle)->origin
                                : gy_notes_of_request(call->subject)->context.origin;
  recorder->context = context_of(call, handle);
  event.call.route = recorder->context.route;
  recorder->reading = call->kind == GY_CALL_READ ? call->subject : NULL;
  if (call->kind == GY_CALL_FS)
    gy_tally_file_call(recorder, call->subject);
  if (call->kind >= GY_CALL_FS)
    gy_record_step(recorder,
                   (gy_event){.type = GY_EVENT_JOB_BACK,
                              .job_back.id = (uintptr_t)gy_notes_of_request(call->subject)});
  recorder->snapshot_is_stale = true;
  recorder->call_depth++;
  gy_span_begin(recorder, event);
}

static void after_call(const gy_call *call) {
  gy_recorder *recorder = call->kind != GY_CALL_ALLOC ? gy_this_recorder() : NULL;
  if (recorder == NULL)
    return;
  recorder->context = (gy_context){0};
  recorder->reading = NULL;
  recorder->call_depth--;
  gy_span_end(recorder);
}

static void on_timer_due(uv_timer_t *timer) {
  gy_recorder *recorder = gy_this_recorder();
  if (recorder == NULL)
    return;
  double late_us = (double)gy_now_ns() / GY_NS_PER_US - timer->timeout * 1e3;
  if (gy_is_main_thread(recorder))
    gy_record_duration(gy_store->totals.timer_lateness, MAX(late_us, 0), false);
  // An engine has one such timer for all of its own, and reports those itself.
  if (recorder->engine != NULL)
    return;
  gyre_task task = {GYRE_QUEUE_TIMER, gy_record_symbol(recorder, (void (*)(void))timer->timer_cb),
                    gy_notes_of_handle(timer)->origin, 0};
  gyre_record_late_timer(&task, late_us);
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
    .handle_opened = gy_record_handle_opened,
    .handle_referenced = gy_record_handle_referenced,
    .handle_closed = gy_record_handle_closed,
    .spawned = gy_record_spawned,
    .turn = on_turn,
    .phase = on_phase,
    .before_wait = before_wait,
    .after_wait = after_wait,
    .timer_due = on_timer_due,
    .before_call = before_call,
    .after_call = after_call,
    .job = gy_record_job,
    .before_file_call = gy_record_before_file_call,
    .after_file_call = gy_record_after_file_call,
    .accept_failed = on_accept_failed,
};
