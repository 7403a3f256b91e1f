// An echo server on loopback, written against libuv's API.
//
//   cc echo-server.c $(pkg-config --cflags --libs gyre) && ./a.out
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

// A connection reads into its buffer, and pauses until that has been written back.
typedef struct {
  uv_tcp_t tcp;
  uv_write_t write;
  char bytes[16384];
} connection;

static void on_read(uv_stream_t *stream, ssize_t nread, const uv_buf_t *buf);

static void release(uv_handle_t *handle) {
  free(handle);
}

static void lend_buffer(uv_handle_t *handle, size_t suggested_size, uv_buf_t *buf) {
  connection *client = (connection *)handle;
  *buf = uv_buf_init(client->bytes, sizeof client->bytes);
}

static void on_written(uv_write_t *req, int status) {
  if (status != 0 || uv_read_start(req->handle, lend_buffer, on_read) != 0)
    uv_close((uv_handle_t *)req->handle, release);
}

static void on_read(uv_stream_t *stream, ssize_t nread, const uv_buf_t *buf) {
  if (nread == 0)
    return;
  uv_read_stop(stream);
  uv_buf_t echo = {buf->base, nread};
  if (nread < 0 || uv_write(&((connection *)stream)->write, stream, &echo, 1, on_written) != 0)
    uv_close((uv_handle_t *)stream, release);
}

static void on_connection(uv_stream_t *server, int status) {
  connection *accepted = malloc(sizeof *accepted);
  if (accepted == NULL)
    abort();
  uv_stream_t *client = (uv_stream_t *)&accepted->tcp;
  uv_tcp_init(server->loop, (uv_tcp_t *)client);
  if (uv_accept(server, client) != 0 || uv_read_start(client, lend_buffer, on_read) != 0)
    uv_close((uv_handle_t *)client, release);
}

int main(void) {
  uv_tcp_t server;
  struct sockaddr_in address;
  int size = sizeof address;
  uv_ip4_addr("127.0.0.1", 0, &address);
  uv_tcp_init(uv_default_loop(), &server);
  int error = uv_tcp_bind(&server, (struct sockaddr *)&address, 0);
  if (error == 0)
    error = uv_listen((uv_stream_t *)&server, SOMAXCONN, on_connection);
  if (error == 0)
    error = uv_tcp_getsockname(&server, (struct sockaddr *)&address, &size);
  if (error != 0) {
    fprintf(stderr, "cannot listen: %s\n", uv_strerror(error));
    return EXIT_FAILURE;
  }
  printf("%s listens on port %d\n", uv_version_string(), ntohs(address.sin_port));
  fflush(stdout);
  return uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
