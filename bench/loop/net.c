/* Echo servers on 127.0.0.1. loadgen drives them from another core, checks every
 * byte, and reads this process's CPU clock around the measured interval. */
#include "bench.h"
#include "load.h"

enum {
  CHUNK_BYTES = 64 << 10,
  BACKLOG = 1024
};

/* A read buffer and the request that sends it back. */
typedef struct chunk {
  union {
    uv_write_t write;
    uv_udp_send_t send;
  } req;
  struct chunk *next_free;
  bool sending;
  char data[CHUNK_BYTES];
} chunk_t;

static enum reply {
  WRITE,
  TRY_WRITE_FIRST,
  WRITE_AND_CLOSE
} reply;
static chunk_t *free_chunks;
static uint64_t bytes_received, sends_pending, connections_open;

static void alloc_chunk(uv_handle_t *handle, size_t size, uv_buf_t *buf) {
  chunk_t *chunk = free_chunks;
  (void)handle, (void)size;
  if (chunk != NULL)
    free_chunks = chunk->next_free;
  else
    CHECK((chunk = calloc(1, sizeof *chunk)) != NULL);
  *buf = uv_buf_init(chunk->data, CHUNK_BYTES);
}

static chunk_t *chunk_of(const uv_buf_t *buf) {
  return (chunk_t *)(buf->base - offsetof(chunk_t, data));
}

static void release(chunk_t *chunk) {
  chunk->next_free = free_chunks;
  free_chunks = chunk;
}

/* Wraps each write or send; a callback made from inside that call fails in end_send(). */
static void begin_send(chunk_t *chunk, int status) {
  CHECK(status == 0);
  chunk->sending = true;
  sends_pending++;
}

static void end_send(chunk_t *chunk, int status) {
  CHECK(status == 0 && chunk->sending);
  chunk->sending = false;
  sends_pending--;
  release(chunk);
}

static void on_connection_closed(uv_handle_t *connection) {
  connections_open--;
  free(connection);
}

static void close_connection(uv_stream_t *stream) {
  if (!uv_is_closing((uv_handle_t *)stream))
    uv_close((uv_handle_t *)stream, on_connection_closed);
}

static void on_written(uv_write_t *req, int status) {
  if (reply == WRITE_AND_CLOSE)
    close_connection(req->handle);
  end_send((chunk_t *)req, status);
}

static void on_read(uv_stream_t *stream, ssize_t nread, const uv_buf_t *buf) {
  if (nread <= 0) {
    CHECK(nread == 0 || nread == UV_EOF);
    if (buf->base != NULL)
      release(chunk_of(buf));
    if (nread == UV_EOF)
      close_connection(stream);
    return;
  }

  chunk_t *chunk = chunk_of(buf);
  uv_buf_t rest = uv_buf_init(buf->base, (unsigned)nread);
  bytes_received += rest.len;
  if (reply == TRY_WRITE_FIRST) {
    int written = uv_try_write(stream, &rest, 1);
    CHECK(written > 0 || written == UV_EAGAIN);
    if (written > 0)
      rest = uv_buf_init(rest.base + written, (unsigned)(nread - written));
  }
  if (rest.len == 0)
    release(chunk);
  else
    begin_send(chunk, uv_write(&chunk->req.write, stream, &rest, 1, on_written));
}

static void on_connection(uv_stream_t *listener, int status) {
  uv_tcp_t *connection = malloc(sizeof *connection);
  CHECK(status == 0 && connection != NULL);
  CHECK(uv_tcp_init(listener->loop, connection) == 0);
  CHECK(uv_accept(listener, (uv_stream_t *)connection) == 0);
  if (reply != WRITE_AND_CLOSE)
    CHECK(uv_tcp_nodelay(connection, 1) == 0);
  CHECK(uv_read_start((uv_stream_t *)connection, alloc_chunk, on_read) == 0);
  connections_open++;
}

static void on_sent(uv_udp_send_t *req, int status) {
  end_send((chunk_t *)req, status);
}

static void on_datagram(uv_udp_t *udp, ssize_t nread, const uv_buf_t *buf,
                        const struct sockaddr *peer, unsigned flags) {
  chunk_t *chunk = chunk_of(buf);
  CHECK(nread >= 0 && flags == 0);
  if (peer == NULL) {
    release(chunk);
    return;
  }
  uv_buf_t datagram = uv_buf_init(buf->base, (unsigned)nread);
  bytes_received += datagram.len;
  begin_send(chunk, uv_udp_send(&chunk->req.send, udp, &datagram, 1, peer, on_sent));
}

static void on_control(uv_stream_t *control, ssize_t nread, const uv_buf_t *buf) {
  if (buf->base != NULL)
    release(chunk_of(buf));
  for (ssize_t i = 0; i < nread; i++)
    load_await_burst();
  if (nread < 0) {
    uv_close(control->data, NULL);
    uv_close((uv_handle_t *)control, NULL);
  }
}

static result_t serve(uv_handle_t *server, int port, char *mode, int sockets) {
  uv_pipe_t control;
  CHECK(uv_pipe_init(server->loop, &control, 0) == 0);
  CHECK(uv_pipe_open(&control, load_start(mode, port, sockets)) == 0);
  control.data = server;
  CHECK(uv_read_start((uv_stream_t *)&control, alloc_chunk, on_control) == 0);

  run_loop(server->loop);

  CHECK(sends_pending == 0 && connections_open == 0);
  return load_finish(bytes_received);
}

static result_t serve_tcp(uv_loop_t *loop, enum reply how, char *mode, int sockets) {
  uv_tcp_t listener;
  struct sockaddr_in address;
  int length = sizeof address;
  reply = how;
  CHECK(uv_ip4_addr("127.0.0.1", 0, &address) == 0);
  CHECK(uv_tcp_init(loop, &listener) == 0);
  CHECK(uv_tcp_bind(&listener, (struct sockaddr *)&address, 0) == 0);
  CHECK(uv_listen((uv_stream_t *)&listener, BACKLOG, on_connection) == 0);
  CHECK(uv_tcp_getsockname(&listener, (struct sockaddr *)&address, &length) == 0);
  return serve((uv_handle_t *)&listener, ntohs(address.sin_port), mode, sockets);
}

result_t tcp_echo_1(uv_loop_t *loop) {
  return serve_tcp(loop, WRITE, "echo", 1);
}

result_t tcp_echo_256(uv_loop_t *loop) {
  return serve_tcp(loop, WRITE, "echo", 256);
}

result_t tcp_echo_256_try(uv_loop_t *loop) {
  return serve_tcp(loop, TRY_WRITE_FIRST, "echo", 256);
}

result_t tcp_bulk(uv_loop_t *loop) {
  return serve_tcp(loop, WRITE, "bulk", 1);
}

result_t tcp_accept(uv_loop_t *loop) {
  return serve_tcp(loop, WRITE_AND_CLOSE, "accept", 128);
}

result_t udp_echo(uv_loop_t *loop) {
  uv_udp_t udp;
  struct sockaddr_in address;
  int length = sizeof address;
  CHECK(uv_ip4_addr("127.0.0.1", 0, &address) == 0);
  CHECK(uv_udp_init(loop, &udp) == 0);
  CHECK(uv_udp_bind(&udp, (struct sockaddr *)&address, 0) == 0);
  CHECK(uv_udp_recv_start(&udp, alloc_chunk, on_datagram) == 0);
  CHECK(uv_udp_getsockname(&udp, (struct sockaddr *)&address, &length) == 0);
  return serve((uv_handle_t *)&udp, ntohs(address.sin_port), "udp", 128);
}
