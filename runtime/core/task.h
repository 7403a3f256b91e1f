/* Queues the callbacks that JavaScript schedules for later, and runs them. */
#ifndef RT_CORE_TASK_H
#define RT_CORE_TASK_H

#include <engine.h>
#include <stdbool.h>
#include <stdint.h>

#include "core/callback.h"

/* Watches the queues, for tools. None of its functions may run JavaScript or throw. */
typedef struct {
  /* A function was handed over, by whatever is on the stack. The result comes back as `note`.
   * `function` is undefined for the engine's own jobs, and has no name for an `await`. A promise's
   * reaction counts as handed over when it joins the microtask queue; only then is there an
   * `earlier` note, from `reaction`. */
  rt_note (*scheduled)(JSContext *ctx, rt_queue queue, JSValueConst function,
                       const rt_note *earlier);
  /* Around each call; these nest when C code calls back beneath JavaScript. */
  void (*enter)(JSContext *ctx, rt_queue queue, JSValueConst function, rt_note note);
  void (*leave)(JSContext *ctx);
  /* Optional: called every few thousand operations while JavaScript runs. */
  void (*running)(JSContext *ctx);
  /* Just before a timer runs. */
  void (*timer_due)(const rt_callback *callback, uint64_t late_ns);
  /* Just before a timer is handed over, and when it will run no more. */
  void (*timer_made)(double delay_ms, bool repeats);
  void (*timer_ended)(const rt_callback *callback);
  /* Each time that a timer begins to wait. */
  void (*timer_started)(const rt_callback *callback, uint32_t delay_ms, bool repeats);
  /* A timer or an immediate is cleared before it has ended. */
  void (*cancelled)(const rt_callback *callback);
  /* After a write to standard output or error. `fd` is -1 if a worker has left it to its parent. */
  void (*printed)(int fd, size_t length);
  /* For each new promise; and at each `then` and `await`, with what that gave. */
  uint32_t (*promise)(JSContext *ctx);
  rt_note (*reaction)(JSContext *ctx, JSValueConst handler, uint32_t promise);
  /* Just before one of the engine's jobs is handed over. */
  void (*job_made)(const engine_job *job);
  /* A server has a request, and then the head of its response. */
  uint32_t (*request)(const char *method, const char *target);
  void (*response)(uint32_t request);
  void (*crashed)(const char *error);
  /* On the parent's thread: just before a worker's thread is made, and if that then fails. */
  void (*worker_made)(int id);
  void (*worker_failed)(int id);
  /* On the worker's, which has its parent's observer: before it has a loop or an engine, once it
   * knows its script, and when it will run no more JavaScript. */
  void (*worker_began)(int id);
  void (*worker_runs)(const char *script);
  void (*worker_ended)(void);
  /* Around the wait in Atomics.wait. */
  void (*waiting)(bool has_ended);
  /* Around the posting of a message that another thread may receive. */
  void (*posting)(bool has_ended);
  /* Whether the tool decides how long the start takes, so as to try either order. */
  bool passes_time;
} rt_observer;

/* NULL unless a tool sets it, which it does before the thread runs JavaScript. */
extern _Thread_local const rt_observer *rt_current_observer;

#define RT_OBSERVE(name, ...)                                                                      \
  (rt_current_observer != NULL ? rt_current_observer->name(__VA_ARGS__) : (void)0)

/* What AsyncLocalStorage has stored for the running code. Anything but an object means nothing. */
extern _Thread_local JSValue rt_async_context;

/* Has the engine put its jobs in our microtask queue. */
void rt_take_jobs(JSRuntime *engine);

/* NULL until a realm has a queue of its own. Returns whether it took the job and `callback`. */
extern _Thread_local bool (*rt_divert_job)(JSContext *ctx, const engine_job *job,
                                           const rt_callback *callback);

/* Fills an unset callback, capturing the async context. */
void rt_schedule(JSContext *ctx, rt_callback *callback, rt_queue queue, JSValueConst function);

/* The same for a promise's reaction, which has the context of its `then` or `await`. */
void rt_schedule_reaction(JSContext *ctx, rt_callback *callback, JSValueConst handler,
                          const engine_label *label);

/* Calls it in its context. Unlike rt_call, this borrows `argv`. */
JSValue rt_run(const rt_callback *callback, JSValueConst receiver, int argc, JSValueConst *argv);

/* The same for one of the engine's jobs, which is called in place of the callback's function. */
JSValue rt_run_job(const rt_callback *callback, JSContext *ctx, JSJobFunc *job, int argc,
                   JSValueConst *argv);

/* The first of `argv` is the function. */
int rt_queue_tick(JSContext *ctx, int argc, JSValueConst *argv);
int rt_queue_microtask(JSContext *ctx, JSValueConst function);

/* All ticks, then all microtasks, until both are empty; then unhandled rejections. Returns false if
 * a tick threw, which leaves the rest for the next checkpoint. */
bool rt_checkpoint(void);

/* Drains that one queue. */
void rt_run_microtasks(void);

/* rt_enter for a timer or an immediate: borrows `argv`, and returns false if it left work queued
 * because something threw. */
bool rt_enter_borrowing(const rt_callback *callback, JSValueConst receiver, int argc,
                        JSValueConst *argv);

/* Ends a scope around such calls: runs the checkpoint if they `returned`, and returns the same. */
bool rt_scope_end(bool returned);

/* A checkpoint that is not stopped by throwing ticks. */
void rt_settle(void);

#endif
