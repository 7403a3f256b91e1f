// Tells the recorder what the runtime's queues do. Capturing a stack is slow, so beyond the first
// detailed runs they are taken only for timers, handles and pool requests, and while the loop is
// held up.
#include <gyre.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bind/timers/timers.h"
#include "core/runtime.h"
#include "core/task.h"
#include "probe/probe.h"

enum {
  MAX_LISTED_TIMERS = 64,
  MAX_FRAMES = 20,
  TASKS_PER_SAMPLE = 64,
  MAX_STACK_BYTES = 2048,
  // A server's handle is made a tick or a lookup after its listen(), which comes at the start.
  FIRST_TASKS_WITH_STACKS = 256,
};

static const gyre_queue queues[] = {
    [RT_QUEUE_BINDING] = GYRE_QUEUE_CALLBACK, [RT_QUEUE_MAIN] = GYRE_QUEUE_MAIN,
    [RT_QUEUE_TICK] = GYRE_QUEUE_TICK,        [RT_QUEUE_MICROTASK] = GYRE_QUEUE_MICROTASK,
    [RT_QUEUE_TIMER] = GYRE_QUEUE_TIMER,      [RT_QUEUE_IMMEDIATE] = GYRE_QUEUE_IMMEDIATE,
};

static void (*prepare_realm)(JSContext *ctx);
static bool is_scheduled, wants_detail;
static uint64_t recorded_runs; // a stack of bits: whether each run in progress was entered
static unsigned depth;
static gyre_text running_origin; // of the outermost run in progress

// Takes a string of the engine's, which may be null after an exception.
static gyre_text store(JSContext *ctx, const char *text) {
  if (text == NULL)
    JS_FreeValue(ctx, JS_GetException(ctx));
  gyre_text stored = text != NULL ? gyre_record_text(text, strlen(text)) : 0;
  JS_FreeCString(ctx, text);
  return stored;
}

typedef struct {
  char text[MAX_STACK_BYTES];
  size_t length;
  int frames;
  bool names_program;
} stack_text;

static bool add_frame(const engine_frame *frame, void *data) {
  stack_text *stack = data;
  char *end = stack->text + stack->length;
  size_t room = sizeof stack->text - stack->length;
  const char *name = frame->name[0] != '\0' ? frame->name : "<anonymous>";
  size_t length = frame->file == NULL
                      ? snprintf(end, room, "at %s (native)\n", name)
                      : snprintf(end, room, "at %s (%.*s:%d:%d)\n", name, frame->file_length,
                                 frame->file, frame->line, frame->column);
  if (length >= room)
    return false;
  stack->length += length;
  stack->names_program |=
      frame->file != NULL && strncmp(frame->file, "node:", strlen("node:")) != 0;
  return ++stack->frames < MAX_FRAMES;
}

// The present stack, beneath the function that `continuation` resumes, if it does. Gives 0 if none
// of it is the program's own.
static gyre_text stack_of(JSValueConst continuation) {
  JSContext *ctx = rt_context();
  if (depth == 0 || JS_HasException(ctx))
    return 0;
  stack_text stack = {0};
  engine_visit_stack(ctx, continuation, add_frame, &stack);
  return stack.names_program ? gyre_record_text(stack.text, stack.length) : 0;
}

static gyre_text current_stack(void) {
  return stack_of(JS_UNDEFINED);
}

static gyre_text current_origin(void) {
  gyre_text stack = current_stack();
  return stack != 0 || depth == 0 ? stack : running_origin;
}

static void sample_if_wanted(JSContext *ctx) {
  if (gyre_is_recording() && !engine_stack_is_empty(JS_GetRuntime(ctx)) &&
      gyre_record_wants_sample())
    gyre_record_sample(current_stack());
}

static uint32_t reaction_origin(JSContext *ctx, JSValueConst handler) {
  return wants_detail ? stack_of(handler) : 0;
}

static gyre_text name_of(JSValueConst function) {
  JSContext *ctx = rt_context();
  JSValue name = JS_IsObject(function) ? rt_peek(ctx, function, "name") : JS_UNDEFINED;
  gyre_text stored = JS_IsString(name) ? store(ctx, JS_ToCString(ctx, name)) : 0;
  JS_FreeValue(ctx, name);
  return stored;
}

static uint32_t on_scheduled(JSContext *ctx, rt_queue queue, JSValueConst function,
                             uint32_t noted) {
  // The scheduler may let time pass here, as it may where Node reads the clock for a new timer.
  if (is_scheduled && queue == RT_QUEUE_TIMER)
    uv_update_time(rt_loop());
  // In a chain of short ticks the engine's interrupts may all fall between two functions.
  static uint64_t ticks, tasks;
  if (queue == RT_QUEUE_TICK && ++ticks % TASKS_PER_SAMPLE == 0)
    sample_if_wanted(ctx);
  bool is_early = queue != RT_QUEUE_MICROTASK && tasks++ < FIRST_TASKS_WITH_STACKS;
  if (!gyre_is_recording() || !(wants_detail || is_early || queue == RT_QUEUE_TIMER))
    return 0;
  gyre_text origin = noted != 0 ? noted : current_stack();
  if (wants_detail)
    gyre_record_scheduled(&(gyre_task){queues[queue], name_of(function), origin, 0});
  return origin;
}

static void on_main(JSContext *ctx) {
  static bool has_started;
  uv_update_time(rt_loop()); // makes the loop, and so the record, before the script starts
  if (has_started)
    return;
  has_started = true;
  if (prepare_realm != NULL)
    prepare_realm(ctx);
  if (gyre_is_recording() && !is_scheduled)
    probe_sample_native_calls(ctx, sample_if_wanted);
}

static void on_enter(JSContext *ctx, rt_queue queue, JSValueConst function, uint32_t origin) {
  static unsigned counts[RT_QUEUE_IMMEDIATE + 1];
  if (queue == RT_QUEUE_MAIN && depth == 0)
    on_main(ctx);
  if (!gyre_is_recording())
    return;
  if (depth == 0)
    running_origin = origin;
  bool is_checkpoint = queue == RT_QUEUE_TICK || queue == RT_QUEUE_MICROTASK;
  if (is_checkpoint && ++counts[queue] % GYRE_REFILL_COUNT == 0)
    gyre_record_refill(queues[queue]);
  wants_detail = wants_detail && gyre_record_wants_detail();
  bool is_recorded = depth < 64 && (wants_detail || (!is_checkpoint && queue != RT_QUEUE_BINDING));
  if (depth++ < 64)
    recorded_runs = recorded_runs << 1 | is_recorded;
  // As for ticks, but a reaction's own frame tells more than its scheduler's.
  if (queue == RT_QUEUE_MICROTASK && counts[queue] % TASKS_PER_SAMPLE == 0 &&
      gyre_record_wants_sample())
    gyre_record_sample(stack_of(function));
  if (is_recorded)
    gyre_record_enter(
        &(gyre_task){queues[queue], queue != RT_QUEUE_MAIN ? name_of(function) : 0, origin, 0});
}

static void on_leave(JSContext *ctx) {
  if (!gyre_is_recording() || --depth >= 64)
    return;
  if (recorded_runs & 1)
    gyre_record_leave();
  recorded_runs >>= 1;
}

static gyre_task task_of_timer(const rt_callback *callback, uint32_t delay_ms) {
  return (gyre_task){GYRE_QUEUE_TIMER, name_of(callback->function), callback->origin, delay_ms};
}

static void on_timer_due(const rt_callback *callback, uint64_t late_ns) {
  if (gyre_is_recording()) {
    gyre_task task = task_of_timer(callback, 0);
    gyre_record_late_timer(&task, late_ns / 1e3);
  }
}

static void list_timers(void) {
  rt_held_timer held[MAX_LISTED_TIMERS];
  gyre_task tasks[MAX_LISTED_TIMERS];
  size_t count = rt_list_held_timers(held, MAX_LISTED_TIMERS);
  for (size_t i = 0; i < count; i++)
    tasks[i] = task_of_timer(held[i].callback, held[i].delay_ms);
  gyre_record_timers(tasks, count == MAX_LISTED_TIMERS ? rt_held_timer_count() : count);
}

void probe_observe_runtime(void (*before_main)(JSContext *ctx)) {
  static const rt_observer observer = {on_scheduled,     on_enter,     on_leave,
                                       sample_if_wanted, on_timer_due, reaction_origin};
  static const gyre_engine engine = {current_origin, list_timers};
  is_scheduled = getenv("GYRE_PLAN") != NULL;
  prepare_realm = before_main;
  if (is_scheduled || gyre_is_recording() || before_main != NULL)
    rt_current_observer = &observer;
  if (gyre_is_recording()) {
    gyre_record_engine(&engine);
    wants_detail = gyre_record_wants_detail();
  }
}
