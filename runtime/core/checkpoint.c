/* The nextTick and microtask queues, and the checkpoint that drains them. */
#include <assert.h>

#include "core/async_hooks.h"
#include "core/calling.h"
#include "core/heap.h"
#include "core/runtime.h"
#include "core/task.h"
#include "core/thread.h"
#include "core/uncaught.h"

enum {
  MAX_ARGUMENTS = ENGINE_MAX_JOB_ARGUMENTS,
  FIRST_CAPACITY = 32,
  LARGEST_IDLE_CAPACITY = 4096,
};

typedef struct {
  rt_callback callback;
  JSJobFunc *job;   /* if set, it runs in place of the callback's function */
  JSContext *realm; /* of a job, unless that is the main one */
  int argc;
  JSValue argv[MAX_ARGUMENTS];
} task;

/* A ring whose capacity is a power of two. */
typedef struct {
  task *slots;
  size_t capacity;
  size_t first;
  size_t count;
} task_queue;

static _Thread_local task_queue ticks, microtasks;
static _Thread_local task_queue cleanups; /* the callbacks of FinalizationRegistries */

_Thread_local bool (*rt_divert_job)(JSContext *ctx, const engine_job *job,
                                    const rt_callback *callback);

static void grow(task_queue *queue) {
  size_t capacity = queue->capacity == 0 ? FIRST_CAPACITY : 2 * queue->capacity;
  queue->slots = rt_must_realloc(queue->slots, capacity * sizeof(task));
  memcpy(queue->slots + queue->capacity, queue->slots, queue->first * sizeof(task));
  queue->capacity = capacity;
}

static void shrink_if_large(task_queue *queue) {
  if (queue->capacity <= LARGEST_IDLE_CAPACITY)
    return;
  js_free(rt_context(), queue->slots);
  *queue = (task_queue){0};
}

/* Adds a task at the end. The caller fills in its callback, and no JavaScript may run until then.
 */
static inline task *append(task_queue *queue, JSContext *realm, JSJobFunc *job, int argc,
                           JSValueConst *argv) {
  assert(argc <= MAX_ARGUMENTS);
  if (queue->count == queue->capacity)
    grow(queue);
  task *slot = &queue->slots[(queue->first + queue->count++) & (queue->capacity - 1)];
  slot->job = job;
  slot->realm = job == NULL || realm == rt_context() ? NULL : JS_DupContext(realm);
  slot->argc = argc;
  for (int i = 0; i < argc; i++)
    slot->argv[i] = rt_retain(argv[i]);
  return slot;
}

static void push(task_queue *queue, const rt_callback *callback, JSContext *realm, JSJobFunc *job,
                 int argc, JSValueConst *argv) {
  append(queue, realm, job, argc, argv)->callback = *callback;
}

static inline void push_call(task_queue *queue, rt_queue name, JSContext *ctx,
                             JSValueConst function, int argc, JSValueConst *argv) {
  if (rt_is_watched()) {
    rt_callback callback = {0};
    rt_schedule(ctx, &callback, name, function);
    push(queue, &callback, ctx, NULL, argc, argv);
  } else {
    rt_capture(&append(queue, ctx, NULL, argc, argv)->callback, name, function, rt_async_context);
  }
}

/* rt_run and rt_run_job, for when nothing watches. It takes the callback's values. */
static inline JSValue run_unwatched(const rt_callback *callback, JSContext *realm, JSJobFunc *job,
                                    int argc, JSValueConst *argv) {
  JSValue function = callback->function, outer = rt_async_context;
  rt_async_context = callback->async_context;
  JSValue result =
      job == NULL ? JS_Call(realm, function, JS_UNDEFINED, argc, argv) : job(realm, argc, argv);
  rt_end_call(outer, JS_IsException(result));
  rt_release(function);
  return result;
}

static JSValue run_watched(rt_callback callback, JSContext *realm, JSJobFunc *job, int argc,
                           JSValueConst *argv) {
  JSValue result = job == NULL ? rt_run(&callback, JS_UNDEFINED, argc, argv)
                               : rt_run_job(&callback, realm, job, argc, argv);
  rt_callback_clear(&callback);
  return result;
}

/* Returns false if it threw. */
static bool run_first(task_queue *queue) {
  /* The slot may move or be reused while the task runs. */
  const task *slot = &queue->slots[queue->first];
  queue->first = (queue->first + 1) & (queue->capacity - 1);
  queue->count--;
  JSContext *held_realm = slot->realm, *realm = held_realm != NULL ? held_realm : rt_context();
  int argc = slot->argc;
  JSValue argv[MAX_ARGUMENTS];
  for (int i = 0; i < argc; i++)
    argv[i] = slot->argv[i];
  JSValue result = rt_is_watched() ? run_watched(slot->callback, realm, slot->job, argc, argv)
                                   : run_unwatched(&slot->callback, realm, slot->job, argc, argv);
  rt_release(result);
  for (int i = 0; i < argc; i++)
    rt_release(argv[i]);
  if (held_realm != NULL)
    JS_FreeContext(held_realm);
  if (JS_IsException(result))
    rt_report_uncaught();
  return !JS_IsException(result);
}

void rt_run_microtasks(void) {
  while (microtasks.count > 0 && !rt_is_halted)
    run_first(&microtasks);
  shrink_if_large(&microtasks);
}

bool rt_checkpoint(void) {
  do {
    if (rt_is_halted)
      return true;
    while (ticks.count > 0) {
      if (!run_first(&ticks))
        return false;
    }
    shrink_if_large(&ticks);
    rt_run_microtasks();
  } while (ticks.count > 0 || rt_report_rejections());
  engine_release_kept_targets(JS_GetRuntime(rt_context()));
  rt_heap_tidy();
  return true;
}

/* For a tick with more arguments than a task holds: `argv` has its function and an array. */
static JSValue call_with_array(JSContext *ctx, int argc, JSValueConst *argv) {
  JSAtom apply = JS_NewAtom(ctx, "apply");
  JSValue result = JS_Invoke(ctx, argv[0], apply, 2, (JSValue[]){JS_UNDEFINED, argv[1]});
  JS_FreeAtom(ctx, apply);
  return result;
}

int rt_queue_tick(JSContext *ctx, int argc, JSValueConst *argv) {
  if (argc - 1 <= MAX_ARGUMENTS) {
    push_call(&ticks, RT_QUEUE_TICK, ctx, argv[0], argc - 1, argv + 1);
    return 0;
  }
  JSValue array = JS_NewArray(ctx);
  int status = 0;
  for (int i = 1; i < argc && status == 0; i++) {
    status = rt_set_index(ctx, array, i - 1, JS_DupValue(ctx, argv[i]));
  }
  if (status == 0) {
    rt_callback callback = {0};
    rt_schedule(ctx, &callback, RT_QUEUE_TICK, argv[0]);
    push(&ticks, &callback, ctx, call_with_array, 2, (JSValue[]){argv[0], array});
  }
  JS_FreeValue(ctx, array);
  return status;
}

int rt_queue_microtask(JSContext *ctx, JSValueConst function) {
  push_call(&microtasks, RT_QUEUE_MICROTASK, ctx, function, 0, NULL);
  return 0;
}

static JSValue import_dynamically(JSContext *ctx, int argc, JSValueConst *argv) {
  return rt_invoke(ctx, "runtime/lib/module/esm", "importDynamically", argc, argv);
}

static engine_label label_reaction(JSContext *ctx, JSValueConst handler, uint32_t promise,
                                   JSValueConst parent, bool is_await) {
  rt_note note = {0};
  if (rt_current_observer != NULL)
    note = rt_current_observer->reaction(ctx, handler, promise);
  JSValue context = rt_retain(rt_async_context);
  if (rt_tracks_promises)
    context = rt_track_reaction(parent, is_await, context);
  return (engine_label){context, note.origin, note.cause};
}

static uint32_t note_promise(JSContext *ctx) {
  return rt_current_observer != NULL ? rt_current_observer->promise(ctx) : 0;
}

static bool jobs_go_straight_to_queue(void) {
  return !rt_is_watched() && rt_divert_job == NULL;
}

static bool may_skip_queue(void) {
  return microtasks.count == 0 && jobs_go_straight_to_queue() && !rt_is_halted;
}

static void enqueue(JSContext *ctx, const engine_job *job) {
  if (jobs_go_straight_to_queue()) {
    task *slot = append(&microtasks, ctx, job->run, job->argc, job->argv);
    rt_capture(&slot->callback, RT_QUEUE_MICROTASK, job->handler,
               job->label != NULL ? job->label->context : rt_async_context);
    return;
  }
  rt_callback callback = {0};
  if (rt_current_observer != NULL)
    rt_current_observer->job_made(job);
  if (job->label != NULL)
    rt_schedule_reaction(ctx, &callback, job->handler, job->label);
  else
    rt_schedule(ctx, &callback, RT_QUEUE_MICROTASK, JS_UNDEFINED);
  if (rt_divert_job == NULL || !rt_divert_job(ctx, job, &callback))
    push(&microtasks, &callback, ctx, job->run, job->argc, job->argv);
}

/* Those that become due meanwhile wait for the next turn. */
static void run_cleanups(uv_idle_t *idle) {
  uv_idle_stop(idle);
  for (size_t due = cleanups.count; due > 0; due--) {
    rt_scope_open();
    if (!rt_scope_end(run_first(&cleanups)))
      rt_settle();
  }
  if (cleanups.count == 0)
    shrink_if_large(&cleanups);
}

/* As in Node, they run from the loop, in no async context, and do not keep the process alive. */
static void enqueue_cleanup(JSContext *ctx, const engine_job *job) {
  static _Thread_local uv_idle_t idle;
  if (rt_is_halted)
    return;
  if (idle.loop == NULL) {
    uv_idle_init(rt_loop(), &idle);
    uv_unref((uv_handle_t *)&idle);
  }
  push(&cleanups, &(rt_callback){.function = JS_UNDEFINED}, ctx, job->run, job->argc, job->argv);
  uv_idle_start(&idle, run_cleanups);
}

void rt_take_jobs(JSRuntime *engine) {
  static const engine_job_hooks hooks = {label_reaction,  note_promise,       enqueue,
                                         enqueue_cleanup, import_dynamically, may_skip_queue};
  engine_set_job_hooks(engine, &hooks);
}
