/* The event loop. Everything here belongs to the thread that runs the loop. */
#ifndef UV_LOOP_H
#define UV_LOOP_H

#include "types.h"

struct uv_loop_s {
  void *data;
  unsigned int active_handles; /* Those that are both active and referenced. */
  struct gy_list handle_queue;
  union {
    void *unused;
    unsigned int count;
  } active_reqs;
  /* Private. */
  void *internal_fields;
  unsigned int stop_flag;
  uint64_t now_ms;
  /* Pads to libuv's size. Its loop holds a mutex, which is larger on arm64. */
  unsigned char unused[744 + sizeof(pthread_mutex_t)];
};

typedef enum {
  UV_RUN_DEFAULT = 0, /* Turn until nothing keeps the loop alive. */
  UV_RUN_ONCE,        /* One turn, which may wait. */
  UV_RUN_NOWAIT       /* One turn, which does not. */
} uv_run_mode;

typedef enum {
  UV_LOOP_BLOCK_SIGNAL = 0, /* Takes SIGPROF, and blocks it while the loop waits. */
  UV_METRICS_IDLE_TIME,     /* Turns on uv_metrics_idle_time(). */
  UV_LOOP_USE_IO_URING_SQPOLL
} uv_loop_option;
#define UV_LOOP_USE_IO_URING_SQPOLL UV_LOOP_USE_IO_URING_SQPOLL

typedef struct uv_metrics_s {
  uint64_t loop_count;
  uint64_t events;
  uint64_t events_waiting; /* Events that were ready before the loop asked. */
  uint64_t *reserved[13];
} uv_metrics_t;

UV_EXTERN int uv_loop_init(uv_loop_t *loop);
UV_EXTERN int uv_loop_close(uv_loop_t *loop);
UV_EXTERN uv_loop_t *uv_default_loop(void);
UV_EXTERN uv_loop_t *uv_loop_new(void);
UV_EXTERN void uv_loop_delete(uv_loop_t *loop);
UV_EXTERN size_t uv_loop_size(void);
UV_EXTERN int uv_loop_configure(uv_loop_t *loop, uv_loop_option option, ...);
UV_EXTERN int uv_loop_fork(uv_loop_t *loop);
UV_EXTERN void *uv_loop_get_data(const uv_loop_t *loop);
UV_EXTERN void uv_loop_set_data(uv_loop_t *loop, void *data);

UV_EXTERN int uv_run(uv_loop_t *loop, uv_run_mode mode);
UV_EXTERN void uv_stop(uv_loop_t *loop);
UV_EXTERN int uv_loop_alive(const uv_loop_t *loop);

/* The loop's clock, in milliseconds. It stands still between updates. */
UV_EXTERN uint64_t uv_now(const uv_loop_t *loop);
UV_EXTERN void uv_update_time(uv_loop_t *loop);

/* For embedding in another loop: wait on this descriptor for this long, then run one turn. */
UV_EXTERN int uv_backend_fd(const uv_loop_t *loop);
UV_EXTERN int uv_backend_timeout(const uv_loop_t *loop);

UV_EXTERN int uv_metrics_info(uv_loop_t *loop, uv_metrics_t *metrics);
/* Nanoseconds spent waiting for events. Any thread may ask. */
UV_EXTERN uint64_t uv_metrics_idle_time(uv_loop_t *loop);

#endif
