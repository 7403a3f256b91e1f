// Tells the recorder what the runtime's queues do.
#include <stdlib.h>
#include <string.h>

#include "bind/cache/cache.h"
#include "bind/timers/timers.h"
#include "core/heap.h"
#include "core/main.h"
#include "core/runtime.h"
#include "core/task.h"
#include "core/thread.h"
#include "probe/awaits.h"
#include "probe/probe.h"
#include "probe/requests.h"
#include "probe/sites.h"

enum {
  TASKS_PER_SAMPLE = 64,
  MAX_DEPTH = 64,
};

static const gyre_queue queues[] = {
    [RT_QUEUE_BINDING] = GYRE_QUEUE_CALLBACK, [RT_QUEUE_MAIN] = GYRE_QUEUE_MAIN,
    [RT_QUEUE_TICK] = GYRE_QUEUE_TICK,        [RT_QUEUE_MICROTASK] = GYRE_QUEUE_MICROTASK,
    [RT_QUEUE_TIMER] = GYRE_QUEUE_TIMER,      [RT_QUEUE_IMMEDIATE] = GYRE_QUEUE_IMMEDIATE,
};

static void (*prepare_realm)(JSContext *ctx);
static bool is_scheduled, diagnoses;

static _Thread_local bool wants_detail;
static _Thread_local bool has_ended; // this worker, whose engine is being freed
static _Thread_local uint64_t
    recorded_runs; // a stack of bits: whether each run in progress was entered
static _Thread_local unsigned depth;
static _Thread_local JSValue continuation;      // whose waiting function is to head the next stack
static _Thread_local rt_note timer_note;        // for the timer that is about to be handed over
static _Thread_local engine_job_role next_role; // of the microtask that is about to be
static _Thread_local gyre_text running_origin;  // of the microtask that runs
static _Thread_local bool is_engines_job;       // whether that one has no function

// As in tools/steps/roles.js.
static const char *const role_names[] = {
    [ENGINE_JOB_AWAITS] = "node:gyre/await",     [ENGINE_JOB_RESUMES] = "node:gyre/await",
    [ENGINE_JOB_FOLLOWS] = "node:gyre/follow",   [ENGINE_JOB_PASSES] = "node:gyre/pass",
    [ENGINE_JOB_COMBINES] = "node:gyre/combine",
};

static bool add_frame(const engine_frame *frame, void *stack) {
  return probe_stack_add(stack, &(probe_frame){frame->name, frame->file, frame->file_length,
                                               frame->line, frame->column});
}

static void walk(probe_stack *stack) {
  if (has_ended)
    return;
  bool is_running =
      stack->site != NULL ? !engine_stack_is_empty(JS_GetRuntime(rt_context())) : depth > 0;
  if (is_running && !JS_HasException(rt_context()))
    engine_visit_stack(rt_context(), continuation, add_frame, stack);
}

static void sample_if_running(JSContext *ctx) {
  if (gyre_is_recording() && !engine_stack_is_empty(JS_GetRuntime(ctx)))
    probe_sample();
}

static gyre_text name_of(JSValueConst function) {
  JSContext *ctx = rt_context();
  JSValue name = JS_IsObject(function) ? rt_peek(ctx, function, "name") : JS_UNDEFINED;
  const char *text = JS_IsString(name) ? JS_ToCString(ctx, name) : NULL;
  if (JS_IsString(name) && text == NULL)
    JS_FreeValue(ctx, JS_GetException(ctx));
  gyre_text stored = text != NULL ? gyre_record_text(text, SIZE_MAX) : 0;
  JS_FreeCString(ctx, text);
  JS_FreeValue(ctx, name);
  return stored;
}

static uint32_t on_promise(JSContext *ctx) {
  probe_stack stack;
  return diagnoses ? probe_promise_site(&stack, false) : 0;
}

static rt_note on_reaction(JSContext *ctx, JSValueConst handler, uint32_t promise) {
  rt_note note = {0};
  probe_stack stack;
  continuation = handler;
  if (wants_detail)
    note.origin = probe_detailed_site();
  // The engine's own reactions, by which one promise follows another, are added with no stack.
  if (wants_detail && note.origin == 0 && is_engines_job)
    note.origin = running_origin;
  if (diagnoses)
    note.cause = probe_await(probe_promise_site(&stack, true), promise, &stack);
  continuation = JS_UNDEFINED;
  return note;
}

static void on_job_made(const engine_job *job) {
  next_role = wants_detail ? engine_role_of(job) : ENGINE_JOB_CALLS;
}

// An interval outlives the request that started it.
static void on_timer_made(double delay_ms, bool repeats) {
  timer_note = (rt_note){probe_timer_site(delay_ms, repeats), repeats ? 0 : probe_cause(), 0};
}

static void on_timer_ended(const rt_callback *callback) {
  if (callback->note.origin != 0)
    gy_tally_ended(gy_this_recorder(), GY_THING_TIMER, callback->note.origin);
}

static rt_note note_for(rt_queue queue, const rt_note *earlier) {
  if (queue == RT_QUEUE_TIMER)
    return timer_note;
  rt_note note = earlier != NULL ? *earlier : (rt_note){.cause = probe_cause()};
  bool is_own;
  if (wants_detail && note.origin == 0)
    note.origin = probe_detailed_site();
  else if (queue == RT_QUEUE_TICK || queue == RT_QUEUE_IMMEDIATE)
    note.origin = probe_site(PROBE_TASKS, &is_own);
  return note;
}

static rt_note on_scheduled(JSContext *ctx, rt_queue queue, JSValueConst function,
                            const rt_note *earlier) {
  // The scheduler may let time pass here, as it may where Node reads the clock for a new timer.
  if (is_scheduled && queue == RT_QUEUE_TIMER)
    uv_update_time(rt_loop());
  if (!gyre_is_recording())
    return (rt_note){0};
  // In a chain of short ticks the engine's interrupts may all fall between two functions.
  static _Thread_local uint64_t ticks;
  if (queue == RT_QUEUE_TICK && ++ticks % TASKS_PER_SAMPLE == 0)
    sample_if_running(ctx);
  rt_note note = note_for(queue, earlier);
  static _Thread_local uint32_t tasks;
  note.task = wants_detail ? ++tasks : 0;
  engine_job_role role = next_role;
  next_role = ENGINE_JOB_CALLS;
  if (!wants_detail || queue == RT_QUEUE_TIMER)
    return note;
  if (role == ENGINE_JOB_FOLLOWS && note.origin == 0)
    note.origin = running_origin;
  gyre_text name =
      role == ENGINE_JOB_CALLS ? name_of(function) : gyre_record_text(role_names[role], SIZE_MAX);
  // The function that awaits has just left the stack.
  continuation = role == ENGINE_JOB_AWAITS ? function : JS_UNDEFINED;
  gyre_record_scheduled(&(gyre_task){queues[queue], name, note.origin, note.task});
  continuation = JS_UNDEFINED;
  return note;
}

static void on_timer_started(const rt_callback *callback, uint32_t delay_ms, bool repeats) {
  gy_recorder *recorder = wants_detail ? gy_this_recorder() : NULL;
  if (recorder == NULL)
    return;
  gyre_task task = {GYRE_QUEUE_TIMER, name_of(callback->function), callback->note.origin,
                    callback->note.task};
  gy_record_scheduled(recorder, &task,
                      (gy_event){.scheduled = {.repeats = repeats,
                                               .delay_ms = delay_ms,
                                               .stack = gy_record_present_stack(recorder)}});
}

static void on_cancelled(const rt_callback *callback) {
  gy_recorder *recorder = wants_detail ? gy_this_recorder() : NULL;
  if (recorder != NULL)
    gy_record_step(recorder, (gy_event){.origin = gy_record_present_stack(recorder),
                                        .type = GY_EVENT_CANCELLED,
                                        .cancelled.task = callback->note.task});
}

static double heap_bytes(void) {
  return rt_heap_used();
}

static void watch_collection(bool is_over) {
  static _Thread_local double start_us;
  if (!is_over)
    start_us = gy_record_now_us();
  else if (!has_ended)
    probe_collection(start_us, heap_bytes);
}

static gyre_text script_name(void) {
  for (int i = 1; i < rt_start.argc; i++) {
    if (strcmp(rt_start.argv[i], "-e") == 0 || strcmp(rt_start.argv[i], "-p") == 0)
      return 0;
    if (rt_start.argv[i][0] != '-')
      return gyre_record_text(rt_start.argv[i], SIZE_MAX);
  }
  return 0;
}

static JSValue call_scheduler(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                              int index) {
  const char *text = JS_ToCString(ctx, argv[0]);
  if (text == NULL)
    return JS_EXCEPTION;
  double result = gy_schedule_call(&gy_agent_calls[index], text, rt_loop());
  JS_FreeCString(ctx, text);
  return JS_NewFloat64(ctx, result);
}

// The agent takes it from the global object, before the program runs.
static void bind_scheduler(JSContext *ctx) {
  JSValue global = JS_GetGlobalObject(ctx), binding = JS_NewObject(ctx);
  for (int i = 0; gy_agent_calls[i].name != NULL; i++) {
    const char *name = gy_agent_calls[i].name;
    JS_SetPropertyStr(
        ctx, binding, name,
        JS_NewCFunctionMagic(ctx, call_scheduler, name, 1, JS_CFUNC_generic_magic, i));
  }
  JS_DefinePropertyValueStr(ctx, global, "gyreScheduler", binding, JS_PROP_CONFIGURABLE);
  JS_FreeValue(ctx, global);
  probe_set_walker(walk);
}

static void on_main(JSContext *ctx) {
  static _Thread_local bool has_started;
  uv_update_time(rt_loop()); // makes the loop, and so the record, before the script starts
  if (has_started)
    return;
  has_started = true;
  // A new entry would end the run, as if the program had changed a file.
  if (is_scheduled && rt_worker == NULL && gy_schedule_is_harmless())
    rt_cache_stop_writing();
  if (prepare_realm != NULL && rt_worker == NULL)
    prepare_realm(ctx);
  if (is_scheduled)
    bind_scheduler(ctx);
  if (gy_this_recorder() == NULL)
    return;
  probe_set_walker(walk);
  if (is_scheduled)
    return;
  if (rt_worker == NULL)
    gy_this_recorder()->state->script = script_name();
  probe_sample_native_calls(ctx);
  engine_watch_collections(JS_GetRuntime(ctx), watch_collection);
}

// A binding's callback works for whatever the loop's does, and a microtask inherits its origin.
// So does a tick that built-in code has queued.
static void set_context(gy_recorder *recorder, rt_queue queue, rt_note note) {
  if (queue == RT_QUEUE_BINDING || queue == RT_QUEUE_MAIN)
    return;
  probe_resume(note.cause);
  if (queue == RT_QUEUE_MICROTASK || (queue == RT_QUEUE_TICK && wants_detail && note.origin == 0))
    return;
  recorder->context.origin = note.origin;
  recorder->context.is_of_result = false;
}

static void on_enter(JSContext *ctx, rt_queue queue, JSValueConst function, rt_note note) {
  static _Thread_local unsigned counts[RT_QUEUE_IMMEDIATE + 1];
  if (queue == RT_QUEUE_MAIN && depth == 0)
    on_main(ctx);
  gy_recorder *recorder = gy_this_recorder();
  if (recorder == NULL)
    return;
  set_context(recorder, queue, note);
  running_origin = queue == RT_QUEUE_MICROTASK ? note.origin : 0;
  is_engines_job = JS_IsUndefined(function);
  bool is_checkpoint = queue == RT_QUEUE_TICK || queue == RT_QUEUE_MICROTASK;
  if (is_checkpoint && ++counts[queue] % GYRE_REFILL_COUNT == 0)
    gyre_record_refill(queues[queue]);
  wants_detail = wants_detail && gyre_record_wants_detail();
  bool is_notable = !is_checkpoint && queue != RT_QUEUE_BINDING &&
                    (recorder->spans_in_stretch <= GY_SPANS_PER_STRETCH || queue == RT_QUEUE_MAIN);
  bool is_recorded = depth < MAX_DEPTH && (wants_detail || is_notable);
  if (depth++ < MAX_DEPTH)
    recorded_runs = recorded_runs << 1 | is_recorded;
  // As for ticks, but a reaction's own frame tells more than its scheduler's.
  if (queue == RT_QUEUE_MICROTASK && counts[queue] % TASKS_PER_SAMPLE == 0) {
    continuation = function;
    probe_sample();
    continuation = JS_UNDEFINED;
  }
  if (is_recorded)
    gyre_record_enter(&(gyre_task){queues[queue], queue != RT_QUEUE_MAIN ? name_of(function) : 0,
                                   note.origin, note.task});
}

static void on_leave(JSContext *ctx) {
  if (depth == 0 || --depth >= MAX_DEPTH)
    return;
  if (recorded_runs & 1)
    gyre_record_leave();
  recorded_runs >>= 1;
}

static gyre_task task_of_timer(const rt_callback *callback, uint32_t delay_ms) {
  return (gyre_task){GYRE_QUEUE_TIMER, name_of(callback->function), callback->note.origin,
                     delay_ms};
}

static void on_timer_due(const rt_callback *callback, uint64_t late_ns) {
  if (gyre_is_recording()) {
    gyre_task task = task_of_timer(callback, 0);
    gyre_record_late_timer(&task, late_ns / 1e3);
  }
}

static void list_timers(void) {
  if (has_ended)
    return;
  rt_held_timer held[GY_MAX_LIVE_TIMERS];
  gyre_task tasks[GY_MAX_LIVE_TIMERS];
  size_t count = rt_list_held_timers(held, GY_MAX_LIVE_TIMERS);
  for (size_t i = 0; i < count; i++)
    tasks[i] = task_of_timer(held[i].callback, held[i].delay_ms);
  gyre_record_timers(tasks, count == GY_MAX_LIVE_TIMERS ? rt_held_timer_count() : count);
}

static void attach_thread(void) {
  static const gyre_engine engine = {probe_origin, list_timers};
  continuation = JS_UNDEFINED;
  if (!gyre_is_recording())
    return;
  gyre_record_engine(&engine);
  wants_detail = gyre_record_wants_detail();
}

static void on_worker_made(int id) {
  probe_worker(id);
  gy_schedule_expect_worker(id);
}

static void on_worker_began(int id) {
  gy_schedule_begin_worker(id);
  attach_thread();
  gy_recorder *recorder = gy_this_recorder();
  if (recorder == NULL)
    return;
  recorder->state->engine_id = id;
  // On Node a worker's script is a callback of its loop, so a slow one is a stall.
  gy_stretch_begin(recorder, gy_record_now_us());
}

static void on_worker_runs(const char *script) {
  gy_recorder *recorder = gy_this_recorder();
  if (recorder != NULL)
    recorder->state->script = gy_store_text(script, SIZE_MAX);
}

static void on_worker_ended(void) {
  has_ended = true;
  probe_set_idle(true);
  gy_schedule_end_worker();
}

// A pool's worker waits there for its next task. For the main thread it is a stall.
static void on_waiting(bool is_over) {
  if (rt_worker != NULL)
    probe_set_idle(!is_over);
}

void probe_observe_runtime(void (*before_main)(JSContext *ctx)) {
  static rt_observer observer = {
      .scheduled = on_scheduled,
      .enter = on_enter,
      .leave = on_leave,
      .running = sample_if_running,
      .timer_due = on_timer_due,
      .timer_made = on_timer_made,
      .timer_ended = on_timer_ended,
      .timer_started = on_timer_started,
      .cancelled = on_cancelled,
      .printed = gy_record_print,
      .promise = on_promise,
      .reaction = on_reaction,
      .job_made = on_job_made,
      .request = probe_request,
      .response = probe_response,
      .crashed = probe_crash,
      .worker_made = on_worker_made,
      .worker_failed = gy_schedule_forget_worker,
      .worker_began = on_worker_began,
      .worker_runs = on_worker_runs,
      .worker_ended = on_worker_ended,
      .waiting = on_waiting,
      .posting = gy_schedule_around_message,
  };
  const char *agent = getenv("GYRE_AGENT");
  observer.passes_time = is_scheduled = getenv("GYRE_PLAN") != NULL;
  prepare_realm = before_main;
  if (is_scheduled || gyre_is_recording() || before_main != NULL)
    rt_current_observer = &observer;
  diagnoses = gyre_is_recording() && agent != NULL && strstr(agent, "samples") != NULL;
  attach_thread();
}
