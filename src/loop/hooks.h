// The points at which a tool can watch every loop of the process, and steer it.
#ifndef GYRE_LOOP_HOOKS_H
#define GYRE_LOOP_HOOKS_H

#include <stdbool.h>
#include <sys/epoll.h>

#include "uv.h"

typedef enum {
  GY_PHASE_TIMERS,
  GY_PHASE_PENDING,
  GY_PHASE_IDLE,
  GY_PHASE_PREPARE,
  GY_PHASE_POLL,
  GY_PHASE_CHECK,
  GY_PHASE_CLOSING,
  GY_PHASE_OUTSIDE // uv_run() is returning.
} gy_phase;

typedef enum {
  // The subject is a handle.
  GY_CALL_TIMER,
  GY_CALL_IDLE,
  GY_CALL_PREPARE,
  GY_CALL_CHECK,
  GY_CALL_ASYNC,
  GY_CALL_POLL,
  GY_CALL_CLOSE,
  GY_CALL_ALLOC,
  GY_CALL_READ,
  GY_CALL_CONNECTION,
  GY_CALL_UDP_RECV,
  GY_CALL_SIGNAL,
  GY_CALL_EXIT,
  GY_CALL_FS_EVENT,
  GY_CALL_FS_POLL,
  // The subject is a request.
  GY_CALL_CONNECT,
  GY_CALL_WRITE,
  GY_CALL_SHUTDOWN,
  GY_CALL_UDP_SEND,
  GY_CALL_FS,
  GY_CALL_AFTER_WORK,
  GY_CALL_GETADDRINFO,
  GY_CALL_GETNAMEINFO,
  GY_CALL_RANDOM
} gy_call_kind;

// One call of user code. The callback may free its subject, so look at that only beforehand.
typedef struct {
  uv_loop_t *loop;
  gy_call_kind kind;
  void *subject;
  void (*callback)(void);
  uint64_t notes[2]; // For the tool, from before_call to after_call.
} gy_call;

typedef enum {
  GY_JOB_QUEUED,   // On the loop's thread, before any worker can see the job.
  GY_JOB_STARTED,  // On the worker. Blocking here holds back the job's effect.
  GY_JOB_FINISHED, // On the worker, before the loop can see the result.
  GY_JOB_CANCELLED // On the loop's thread, in place of the two above.
} gy_job_step;

// Each is optional, and runs on the loop's thread unless it says otherwise.
typedef struct {
  // Watching. A timer is late by the clock minus its `timeout`, at timer_due.
  void (*loop_opened)(uv_loop_t *loop);
  void (*loop_closing)(uv_loop_t *loop);
  void (*handle_opened)(uv_handle_t *handle);
  void (*turn)(uv_loop_t *loop);
  void (*phase)(uv_loop_t *loop, gy_phase phase);
  void (*timer_due)(uv_timer_t *timer);
  void (*before_call)(gy_call *call);
  void (*after_call)(gy_call *call);
  void (*job)(struct gy_job *job, gy_job_step step);
  void (*file_call)(uv_fs_t *req); // a synchronous one, on any thread
  void (*accept_failed)(uv_stream_t *listener, int error);

  // Steering. Returns how long to wait instead; -1 is for ever. If no event comes of a shortened
  // wait, the poll phase asks again.
  int (*before_wait)(uv_loop_t *loop, int timeout_ms);
  // May reorder `ready` and leave entries out; returns how many remain. Those left out are
  // reported again by the next wait.
  int (*after_wait)(uv_loop_t *loop, struct epoll_event *ready, int count);
  // Returning true keeps a finished job from its callback, until gy_job_deliver().
  bool (*hold_job)(struct gy_job *job);
  // Maps the monotonic clock to the loop's, which must never run backwards.
  uint64_t (*clock_ns)(uint64_t real_ns);
} gy_hook_table;

// NULL unless a tool is attached. Set it before any other thread uses the library.
extern const gy_hook_table *gy_hooks;

#define GY_HOOKED(name) (__builtin_expect(gy_hooks != NULL, 0) && gy_hooks->name != NULL)

#define GY_NOTIFY(name, ...) (GY_HOOKED(name) ? gy_hooks->name(__VA_ARGS__) : (void)0)

#endif
