// Writes of more than Linux takes in one call. Their memory is never touched, and so costs nothing.
#include <sys/mman.h>
#include <sys/syscall.h>

#include "support.h"

#define PART_BYTES ((size_t)1 << 20)
#define PARTS 2100

static uv_buf_t parts[PARTS];

static void fill_parts(void) {
  char *zeros = mmap(NULL, PART_BYTES, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(zeros != MAP_FAILED);
  for (int i = 0; i < PARTS; i++)
    parts[i] = (uv_buf_t){zeros, PART_BYTES};
}

static void ignore(uv_fs_t *req) {
}

TEST(a_file_takes_one) {
  uv_fs_t req;
  fill_parts();
  CHECK_OK(uv_fs_write(LOOP, &req, open("/dev/null", O_WRONLY), parts, PARTS, -1, ignore));
  run();
  CHECK_EQ(req.result, PARTS * PART_BYTES);
  finish();
}

GYRE_TEST(a_synchronous_one_does_not_look_like_an_error) {
  uv_fs_t req;
  fill_parts();
  CHECK_EQ(uv_fs_write(NULL, &req, open("/dev/null", O_WRONLY), parts, PARTS, -1, NULL), INT_MAX);
  CHECK_EQ(req.result, PARTS * PART_BYTES);
}

TEST(a_stream_takes_one) {
  uv_pipe_t pipe;
  uv_write_t req = {.data = "write"};
  fill_parts();
  int peer = open_pair(&pipe, false);
  CHECK(uv_try_write(STREAM(&pipe), parts, PARTS) > 0);
  CHECK_OK(uv_write(&req, STREAM(&pipe), parts, PARTS, note_write));
  CHECK_EQ(uv_stream_get_write_queue_size(STREAM(&pipe)), PARTS * PART_BYTES);
  CHECK_OK(close(peer));
  finish();
  CHECK_LOG("write:ECANCELED");
}

static void discard(void *connection) {
  size_t total = 0;
  for (ssize_t count; (count = syscall(SYS_recvfrom, *(int *)connection, NULL, PART_BYTES,
                                       MSG_TRUNC, NULL, NULL)) > 0;)
    total += count;
  CHECK_EQ(total, PARTS * PART_BYTES);
}

static void send_parts(uv_stream_t *server, int status) {
  static uv_tcp_t client;
  static uv_write_t req = {.data = "write"};
  CHECK_OK(uv_tcp_init(LOOP, &client) || uv_accept(server, STREAM(&client)) ||
           uv_write(&req, STREAM(&client), parts, PARTS, note_write));
}

TEST(a_stream_sends_all_of_one) {
  uv_tcp_t server;
  uv_thread_t reader;
  fill_parts();
  int connection = dial(listen_on_loopback(&server, 1, send_parts));
  CHECK_OK(uv_thread_create(&reader, discard, &connection));
  run_until("write:");
  CHECK_LOG("write:ok");
  finish();
  CHECK_OK(uv_thread_join(&reader));
}

TEST(sendfile_may_be_asked_for_any_length) {
  uv_fs_t req;
  write_file("source", "text");
  int source = open("source", O_RDONLY), out = open("out", O_WRONLY | O_CREAT, 0600);
  CHECK_EQ(uv_fs_sendfile(NULL, &req, out, source, 0, PARTS * PART_BYTES, NULL), 4);
  CHECK_STR(read_file("out"), "text");
}
