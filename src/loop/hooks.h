// The points at which a tool can watch every loop of the process, and steer it.
#ifndef GYRE_LOOP_HOOKS_H
#define GYRE_LOOP_HOOKS_H

#include <stdbool.h>
#include <sys/epoll.h>

#include "uv.h"

// Records store the values of these two enumerations: add only at their ends. The tools call a
// value by the words in quotes, or else by its name.
typedef enum {
  GY_PHASE_OUTSIDE, // of uv_run()
  GY_PHASE_TIMERS,
  GY_PHASE_PENDING,
  GY_PHASE_IDLE,
  GY_PHASE_PREPARE,
  GY_PHASE_POLL,
  GY_PHASE_CHECK,
  GY_PHASE_CLOSING, // "close"
} gy_phase;

typedef enum {
  // The subject is a handle.
  GY_CALL_TIMER,
  GY_CALL_IDLE,
  GY_CALL_PREPARE,
  GY_CALL_CHECK,
  GY_CALL_ASYNC, // "wake-up"
  GY_CALL_POLL,
  GY_CALL_CLOSE,
  GY_CALL_ALLOC,
  GY_CALL_READ,
  GY_CALL_CONNECTION,
  GY_CALL_UDP_RECV, // "datagram"
  GY_CALL_SIGNAL,
  GY_CALL_EXIT,     // "child exit"
  GY_CALL_FS_EVENT, // "file event"
  GY_CALL_FS_POLL,  // "file poll"
  // The subject is a request.
  GY_CALL_CONNECT,
  GY_CALL_WRITE,
  GY_CALL_SHUTDOWN,
  GY_CALL_UDP_SEND, // "send"
  // The subject is a request that has been through the pool.
  GY_CALL_FS,          // "file result"
  GY_CALL_AFTER_WORK,  // "work result"
  GY_CALL_GETADDRINFO, // "lookup result"
  GY_CALL_GETNAMEINFO, // "lookup result"
  GY_CALL_RANDOM,      // "random bytes"
} gy_call_kind;

// One call of user code. The callback may free its subject, so look at that only beforehand.
typedef struct {
  gy_call_kind kind;
  void *subject;
  void (*callback)(void);
} gy_call;

// The handle that it is for, or NULL for a request that has none.
static inline const uv_handle_t *gy_call_handle(const gy_call *call) {
  switch (call->kind) {
  case GY_CALL_CONNECT: return (uv_handle_t *)((uv_connect_t *)call->subject)->handle;
  case GY_CALL_WRITE: return (uv_handle_t *)((uv_write_t *)call->subject)->handle;
  case GY_CALL_SHUTDOWN: return (uv_handle_t *)((uv_shutdown_t *)call->subject)->handle;
  case GY_CALL_UDP_SEND: return (uv_handle_t *)((uv_udp_send_t *)call->subject)->handle;
  default: return call->kind < GY_CALL_CONNECT ? call->subject : NULL;
  }
}

typedef enum {
  GY_JOB_QUEUED,    // on the loop's thread, before any worker can see the job
  GY_JOB_SUBMITTED, // on the loop's thread, once they can
  GY_JOB_STARTED,   // on the worker; steering may block here, to hold back the job's effect
  GY_JOB_FINISHED,  // on the worker, before the loop can see the result
  GY_JOB_CANCELLED, // on the loop's thread, in place of the two above
} gy_job_step;

// Watches, and changes nothing. Each function runs on the loop's thread unless it says otherwise.
typedef struct {
  void (*loop_opened)(uv_loop_t *loop);
  void (*handle_opened)(uv_handle_t *handle);
  void (*handle_referenced)(uv_handle_t *handle);
  void (*handle_closed)(uv_handle_t *handle);
  void (*spawned)(uv_process_t *child, const uv_process_options_t *options);
  void (*turn)(uv_loop_t *loop);
  void (*phase)(uv_loop_t *loop, gy_phase phase); // but for those with nothing to do
  // Returns how many milliseconds the poll may sleep before it is called again, or -1.
  int (*before_wait)(uv_loop_t *loop);
  void (*after_wait)(uv_loop_t *loop, bool could_sleep);
  void (*timer_due)(uv_timer_t *timer);
  void (*before_call)(const gy_call *call);
  void (*after_call)(const gy_call *call);
  void (*job)(struct gy_job *job, gy_job_step step);
  // Around a request's system calls, on the thread that makes them.
  void (*before_file_call)(uv_fs_t *req);
  void (*after_file_call)(uv_fs_t *req);
  void (*accept_failed)(uv_stream_t *listener, int error);
} gy_observer_hooks;

typedef enum {
  GY_ATTEMPT_SOCKET,
  GY_ATTEMPT_CONNECT,
  GY_ATTEMPT_SPAWN,
  GY_ATTEMPT_LOOKUP, // on the pool's thread, with no handle
} gy_attempt;

// Decides the order of events, the passing of time and which calls fail. Likewise for threads.
typedef struct {
  void (*loop_opened)(uv_loop_t *loop);
  void (*handle_opened)(uv_handle_t *handle);
  void (*handle_closed)(uv_handle_t *handle);
  void (*before_call)(const gy_call *call); // only while there is an observer too
  // Just before the loop reads its clock: for the timers phase, or because the program asked.
  void (*time_update)(uv_loop_t *loop, bool is_asked_for);
  // Stands in for gy_wait_for_events(). Events left out come again, except a wake-up. If it may
  // wait and returns none, it is asked again until a timer is due.
  int (*wait)(uv_loop_t *loop, struct epoll_event *events, bool may_wait);
  void (*job)(struct gy_job *job, gy_job_step step);
  // On the worker. Returning true keeps a finished job from its loop, until gy_job_return().
  bool (*keep_result)(struct gy_job *job);
  void (*pool_closing)(void);
  // Returns 0, or an error to give in place of making the system call.
  int (*before_attempt)(gy_attempt attempt, uv_handle_t *handle);
  // These return how many of the bytes the system call may move, or such an error.
  ssize_t (*before_read)(uv_stream_t *stream, size_t size);
  ssize_t (*before_write)(uv_stream_t *stream, size_t size);
  // After a spawn, a write or, with no handle, a signal: another process may now act.
  void (*after_contact)(uv_handle_t *handle);
  // These run on any thread.
  int (*before_file_call)(uv_fs_t *req); // as before_attempt
  void (*within_file_call)(void);        // between two system calls, of which the first shows
  void (*after_file_call)(uv_fs_t *req);
  void (*hrtime_read)(void);
  void (*uptime_read)(double *seconds); // it may change them
  uint64_t (*flowing_ns)(void);         // a clock that does not stand still, for an observer
} gy_steering_hooks;

// Null or false unless a tool is attached. Set them before any other thread uses the library.
extern const gy_observer_hooks *gy_observer;
extern const gy_steering_hooks *gy_steering;
// No spare threads, one accept for each event, and fork() for every child.
extern bool gy_keeps_libuv_rules;

#define GY_IS_OBSERVED __builtin_expect(gy_observer != NULL, 0)
#define GY_IS_STEERED __builtin_expect(gy_steering != NULL, 0)
#define GY_OBSERVE(name, ...) (GY_IS_OBSERVED ? gy_observer->name(__VA_ARGS__) : (void)0)
#define GY_STEER(name, ...) (GY_IS_STEERED ? gy_steering->name(__VA_ARGS__) : (void)0)
// For a hook that answers. Unsteered, the answer is `usual`.
#define GY_ASK(usual, name, ...) (GY_IS_STEERED ? gy_steering->name(__VA_ARGS__) : (usual))

// The rest is what tools need of the loop.

enum {
  GY_EVENTS_PER_WAIT = 1024
};

int gy_wait_for_events(uv_loop_t *loop, struct epoll_event *events, int timeout_ms);
// How long the poll phase would sleep: perhaps less than until the next timer, or -1.
int gy_sleep_limit_ms(const uv_loop_t *loop);
// Null unless it is open.
uv_loop_t *gy_default_loop(void);

#endif
