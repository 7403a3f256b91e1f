/* The cost of one loop iteration, and of waking another thread's loop. */
#include <stdatomic.h>
#include <sys/socket.h>
#include <unistd.h>

#include "bench.h"

enum {
  PROBE_INTERVAL = 1 << 16
};

static uv_pipe_t quiet_socket;
static int quiet_peer;
static uint64_t iterations;
static bool probe_pending;

static void alloc_probe(uv_handle_t *handle, size_t size, uv_buf_t *buf) {
  static char storage[16];
  (void)handle, (void)size;
  *buf = uv_buf_init(storage, sizeof storage);
}

static void on_probe(uv_stream_t *stream, ssize_t nread, const uv_buf_t *buf) {
  (void)stream;
  if (nread == 0)
    return;
  CHECK(probe_pending && nread == 1 && buf->base[0] == '!');
  probe_pending = false;
}

/* Now and then the socket gets a byte, which must be read in the same iteration:
 * an implementation may make polling cheap, but may not skip it. */
static void on_idle(uv_idle_t *idle) {
  CHECK(!probe_pending);
  if (time_is_up) {
    uv_close((uv_handle_t *)idle, NULL);
    uv_close((uv_handle_t *)&quiet_socket, NULL);
  } else if (++iterations % PROBE_INTERVAL == 0) {
    CHECK(write(quiet_peer, "!", 1) == 1);
    probe_pending = true;
  }
}

result_t spin(uv_loop_t *loop) {
  uv_idle_t idle;
  int fds[2];
  CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, fds) == 0);
  quiet_peer = fds[1];
  CHECK(uv_pipe_init(loop, &quiet_socket, 0) == 0);
  CHECK(uv_pipe_open(&quiet_socket, fds[0]) == 0);
  CHECK(uv_read_start((uv_stream_t *)&quiet_socket, alloc_probe, on_probe) == 0);
  CHECK(uv_idle_init(loop, &idle) == 0);
  CHECK(uv_idle_start(&idle, on_idle) == 0);

  measure_start_timed(loop);
  run_loop(loop);
  return measure_stop(iterations);
}

/* The sides take turns, so volleys is odd exactly while a ping is in flight. */
static uv_async_t ping, pong;
static _Atomic uint64_t volleys;
static atomic_bool last_volley;

static void on_ping(uv_async_t *async) {
  bool last = last_volley;
  CHECK(volleys++ % 2 == 1);
  CHECK(uv_async_send(&pong) == 0);
  if (last)
    uv_close((uv_handle_t *)async, NULL);
}

static void on_pong(uv_async_t *async) {
  if (last_volley) {
    uv_close((uv_handle_t *)async, NULL);
    return;
  }
  if (time_is_up)
    last_volley = true;
  CHECK(volleys++ % 2 == 0);
  CHECK(uv_async_send(&ping) == 0);
}

static void run_peer(void *loop) {
  run_loop(loop);
}

result_t async_pingpong(uv_loop_t *loop) {
  static uv_loop_t peer_loop;
  uv_thread_t peer;
  CHECK(uv_loop_init(&peer_loop) == 0);
  CHECK(uv_async_init(&peer_loop, &ping, on_ping) == 0);
  CHECK(uv_async_init(loop, &pong, on_pong) == 0);
  CHECK(uv_thread_create(&peer, run_peer, &peer_loop) == 0);

  measure_start_timed(loop);
  CHECK(uv_async_send(&pong) == 0);
  run_loop(loop);
  result_t result = measure_stop(volleys / 2);

  CHECK(uv_thread_join(&peer) == 0);
  CHECK(uv_loop_close(&peer_loop) == 0);
  return result;
}
