#include <sys/ioctl.h>

#include "support.h"

enum {
  BIG_BYTES = 4 << 20
};

static char big[BIG_BYTES];

TEST(a_write_is_tried_at_once_and_called_back_later) {
  uv_pipe_t pipe;
  uv_write_t req;
  uv_shutdown_t shutdown;
  char got[8] = "";
  int peer = open_pair(&pipe, false);
  uv_buf_t parts[] = {*TEXT("a"), *TEXT(""), *TEXT("b"), *TEXT("c"), *TEXT("d"), *TEXT("")};
  CHECK_OK(uv_write(&req, STREAM(&pipe), parts, COUNT_OF(parts), note_write));
  CHECK_EQ(uv_try_write(STREAM(&pipe), TEXT("e"), 1), 1);
  CHECK_EQ(read(peer, got, sizeof got), 5);
  CHECK_STR(got, "abcde");
  CHECK_OK(uv_shutdown(&shutdown, STREAM(&pipe), note_shutdown));
  CHECK(!uv_is_writable(STREAM(&pipe)) && uv_is_readable(STREAM(&pipe)));
  CHECK_EQ(uv_try_write(STREAM(&pipe), TEXT("f"), 1), UV_EPIPE);
  CHECK_EQ(uv_shutdown(&(uv_shutdown_t){0}, STREAM(&pipe), NULL), UV_ENOTCONN);
  CHECK_LOG("");
  run();
  CHECK_LOG("write:ok shutdown:ok");
  CHECK_EQ(read(peer, got, sizeof got), 0);
  finish();
}

TEST(closing_ends_requests_before_the_close_callback) {
  uv_pipe_t pipe = {.data = "pipe"};
  uv_write_t done, stuck;
  uv_shutdown_t shutdown;
  open_pair(&pipe, false);
  CHECK_OK(uv_write(&done, STREAM(&pipe), TEXT("x"), 1, note_write));
  CHECK_OK(uv_write(&stuck, STREAM(&pipe), &(uv_buf_t){big, BIG_BYTES}, 1, note_write));
  CHECK(uv_stream_get_write_queue_size(STREAM(&pipe)) > 0);
  CHECK_EQ(uv_try_write(STREAM(&pipe), TEXT("x"), 1), UV_EAGAIN);
  CHECK_OK(uv_shutdown(&shutdown, STREAM(&pipe), note_shutdown));
  uv_close(HANDLE(&pipe), note_close);
  CHECK_EQ(uv_read_start(STREAM(&pipe), lend_buffer, note_read), UV_EINVAL);
  run();
  CHECK_LOG("write:ok write:ECANCELED shutdown:ECANCELED close:pipe");
  CHECK_EQ(pipe.write_queue_size, 0);
  finish();
}

static void check_bytes(uv_stream_t *stream, ssize_t nread, const uv_buf_t *buf) {
  size_t *total = stream->data;
  if (nread > 0)
    CHECK_OK(memcmp(buf->base, big + *total, nread));
  *total += MAX(nread, 0);
}

TEST(queued_writes_arrive_whole_and_in_order) {
  static uv_write_t writes[2048];
  uint64_t seed = 1;
  for (size_t i = 0; i < BIG_BYTES; i++)
    big[i] = random_below(&seed, 256);
  size_t total = 0, size = BIG_BYTES / COUNT_OF(writes);
  uv_pipe_t writer, reader = {.data = &total};
  uv_shutdown_t shutdown;
  CHECK_OK(uv_pipe_init(LOOP, &reader, false) || uv_pipe_open(&reader, open_pair(&writer, false)));
  for (size_t i = 0; i < COUNT_OF(writes); i++) {
    size_t cut = random_below(&seed, size);
    uv_buf_t parts[] = {{big + i * size, cut}, {big + i * size + cut, size - cut}};
    CHECK_OK(uv_write(&writes[i], STREAM(&writer), parts, 2, NULL));
  }
  CHECK_OK(uv_shutdown(&shutdown, STREAM(&writer), NULL));
  CHECK_OK(uv_read_start(STREAM(&reader), lend_buffer, check_bytes));
  CHECK_EQ(uv_read_start(STREAM(&reader), lend_buffer, check_bytes), UV_EALREADY);
  run();
  CHECK_EQ(total, BIG_BYTES);
  finish();
}

TEST(a_departed_peer_gives_its_last_bytes_the_end_and_write_errors) {
  uv_pipe_t pipe;
  uv_write_t req;
  int peer = open_pair(&pipe, false);
  signal(SIGPIPE, SIG_IGN);
  CHECK_EQ(write(peer, "bye", 3), 3);
  close(peer);
  CHECK_OK(uv_read_start(STREAM(&pipe), lend_buffer, note_read));
  turn();
  CHECK_LOG("read:bye");
  turn();
  CHECK_LOG("read:EOF");
  CHECK_OK(uv_write(&req, STREAM(&pipe), TEXT("x"), 1, note_write));
  run();
  CHECK_LOG("write:EPIPE");
  finish();
}

static void lend_nothing(uv_handle_t *handle, size_t size, uv_buf_t *buf) {
}

TEST(no_buffer_is_an_error_that_loses_nothing) {
  uv_pipe_t pipe;
  CHECK_EQ(write(open_pair(&pipe, false), "x", 1), 1);
  CHECK_OK(uv_read_start(STREAM(&pipe), lend_nothing, note_read));
  turn();
  CHECK_OK(uv_read_stop(STREAM(&pipe)) || uv_read_start(STREAM(&pipe), lend_buffer, note_read));
  turn();
  CHECK_LOG("read:ENOBUFS read:x");
  finish();
}

TEST(closing_leaves_standard_descriptors_open) {
  uv_pipe_t pipe;
  int ends[2];
  CHECK_OK(uv_pipe(ends, 0, 0));
  CHECK_EQ(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
  CHECK_OK(uv_pipe_init(LOOP, &pipe, false) || uv_pipe_open(&pipe, STDIN_FILENO));
  CHECK(!uv_is_writable(STREAM(&pipe)));
  CHECK_OK(uv_stream_set_blocking(STREAM(&pipe), true));
  finish();
  CHECK_EQ(fcntl(STDIN_FILENO, F_GETFL), O_RDONLY);
}

GYRE_TEST(a_descriptor_that_cannot_be_polled_is_an_error_and_no_abort) {
  uv_pipe_t pipe;
  write_file("file", "text");
  CHECK_OK(uv_pipe_init(LOOP, &pipe, false) || uv_pipe_open(&pipe, open("file", O_RDONLY)));
  CHECK_OK(uv_read_start(STREAM(&pipe), lend_buffer, note_read));
  run();
  CHECK_LOG("read:EPERM");
  finish();
}

TEST(descriptors_pass_in_order) {
  uv_pipe_t sender, receiver, plain;
  uv_tcp_t server, copy;
  uv_udp_t udp, udp_copy;
  uv_write_t req;
  int port = listen_on_loopback(&server, 1, NULL);
  CHECK_OK(uv_udp_init_ex(LOOP, &udp, AF_INET));
  CHECK_OK(uv_pipe_init(LOOP, &receiver, true) ||
           uv_pipe_open(&receiver, open_pair(&sender, true)));
  open_pair(&plain, false);
  CHECK_EQ(uv_write2(&req, STREAM(&plain), TEXT("x"), 1, STREAM(&server), NULL), UV_EINVAL);
  CHECK_OK(uv_write2(&req, STREAM(&sender), TEXT("t"), 1, STREAM(&server), NULL));
  for (int i = 0; i < 12; i++)
    CHECK_EQ(uv_try_write2(STREAM(&sender), TEXT("u"), 1, STREAM(&udp)), 1);
  CHECK_OK(uv_read_start(STREAM(&receiver), lend_buffer, note_read));
  while (uv_pipe_pending_count(&receiver) < 13)
    turn();

  struct sockaddr_in address;
  int size = sizeof address;
  CHECK_EQ(uv_pipe_pending_type(&receiver), UV_TCP);
  CHECK_OK(uv_tcp_init(LOOP, &copy) || uv_accept(STREAM(&receiver), STREAM(&copy)));
  CHECK_OK(uv_tcp_getsockname(&copy, ADDRESS(&address), &size));
  CHECK_EQ(ntohs(address.sin_port), port);
  CHECK_EQ(uv_pipe_pending_type(&receiver), UV_UDP);
  CHECK_OK(uv_udp_init(LOOP, &udp_copy) || uv_accept(STREAM(&receiver), STREAM(&udp_copy)));
  int before = count_descriptors();
  uv_close(HANDLE(&receiver), NULL);
  CHECK_EQ(count_descriptors(), before - 12);
  finish();
}

static void note_connection(uv_stream_t *server, int status) {
  note("connection:%s", outcome(status));
}

TEST(a_named_socket_exists_while_it_is_bound) {
  uv_pipe_t server, rival, client, lost;
  uv_connect_t connect, failure;
  char name[16];
  size_t size = 6;
  struct stat status;
  CHECK_OK(uv_pipe_init(LOOP, &server, false) || uv_pipe_init(LOOP, &rival, false));
  CHECK_OK(uv_pipe_init(LOOP, &client, false) || uv_pipe_init(LOOP, &lost, false));
  CHECK_EQ(uv_listen(STREAM(&server), 1, note_connection), UV_EINVAL);
  CHECK_EQ(uv_pipe_bind(&server, "no/folder"), UV_EACCES);
  CHECK_EQ(uv_pipe_bind2(&server, big, 200, UV_PIPE_NO_TRUNCATE), UV_EINVAL);
  uv_pipe_pending_instances(&server, 1);
  CHECK_OK(uv_pipe_bind(&server, "socket") || uv_listen(STREAM(&server), 1, note_connection));
  CHECK_EQ(uv_pipe_bind(&rival, "socket"), UV_EADDRINUSE);
  CHECK_OK(uv_pipe_chmod(&server, UV_READABLE | UV_WRITABLE) || stat("socket", &status));
  CHECK_EQ(status.st_mode & 0666, 0666);
  CHECK_EQ(uv_pipe_getsockname(&server, name, &size), UV_ENOBUFS);
  CHECK_EQ(size, 7);
  uv_pipe_connect(&failure, &lost, "nothing", note_connect);
  turn();
  uv_pipe_connect(&connect, &client, "socket", note_connect);
  run_until("connect:ok");
  CHECK(strstr(take_log(), "connect:ENOENT") != NULL);
  CHECK_OK(uv_pipe_getpeername(&client, name, &size));
  CHECK_STR(name, "socket");
  finish();
  CHECK_EQ(access("socket", F_OK), -1);
}

TEST(abstract_names_are_bytes) {
  uv_pipe_t server, client;
  uv_connect_t connect;
  char name[32];
  size_t size = sizeof name;
  CHECK_OK(uv_pipe_init(LOOP, &server, false) || uv_pipe_init(LOOP, &client, false));
  CHECK_OK(uv_pipe_bind2(&server, "", 0, 0) || uv_listen(STREAM(&server), 1, note_connection));
  CHECK_OK(uv_pipe_getsockname(&server, name, &size));
  CHECK(size == 6 && name[0] == '\0');
  CHECK_OK(uv_pipe_connect2(&connect, &client, name, size, 0, note_connect));
  run_until("connect:ok");
  finish();
}

TEST(a_terminal_that_hangs_up_gives_its_last_bytes) {
  int master = posix_openpt(O_RDWR | O_NOCTTY);
  uv_pipe_t pipe;
  CHECK_OK(unlockpt(master));
  int slave = open(ptsname(master), O_RDWR | O_NOCTTY);
  CHECK_EQ(write(slave, "bye", 3), 3);
  close(slave);
  CHECK_OK(uv_pipe_init(LOOP, &pipe, false) || uv_pipe_open(&pipe, master));
  CHECK_OK(uv_read_start(STREAM(&pipe), lend_buffer, note_read));
  run();
  CHECK_LOG("read:bye read:EIO");
  finish();
}

TEST(a_terminal_changes_mode_and_is_restored) {
  int master = posix_openpt(O_RDWR | O_NOCTTY), width, height;
  CHECK_OK(unlockpt(master) ||
           ioctl(master, TIOCSWINSZ, &(struct winsize){.ws_row = 24, .ws_col = 80}));
  int slave = open(ptsname(master), O_RDWR | O_NOCTTY), shared = dup(slave);
  uv_tty_t tty, outside;
  struct termios settings;
  CHECK_EQ(uv_guess_handle(slave), UV_TTY);
  CHECK_EQ(uv_tty_init(LOOP, &tty, open("/dev/null", O_RDONLY), true), UV_EINVAL);
  CHECK_OK(uv_tty_init(LOOP, &tty, slave, true) || uv_tty_init(LOOP, &outside, master, true));
  CHECK(!(fcntl(shared, F_GETFL) & O_NONBLOCK));
  CHECK_OK(uv_tty_get_winsize(&tty, &width, &height));
  CHECK(width == 80 && height == 24);
  CHECK_OK(uv_tty_set_mode(&tty, UV_TTY_MODE_RAW) ||
           uv_read_start(STREAM(&tty), lend_buffer, note_read));
  uv_write_t req;
  CHECK_OK(uv_write(&req, STREAM(&outside), TEXT("k"), 1, NULL));
  run_until("read:k");
  CHECK_OK(uv_tty_set_mode(&tty, UV_TTY_MODE_IO) || tcgetattr(shared, &settings));
  CHECK(!(settings.c_oflag & OPOST));
  CHECK_OK(uv_tty_reset_mode() || tcgetattr(shared, &settings));
  CHECK(settings.c_lflag & ICANON);
  uv_tty_set_vterm_state(UV_TTY_SUPPORTED);
  CHECK_EQ(uv_tty_get_vterm_state(&(uv_tty_vtermstate_t){0}), UV_ENOTSUP);
  finish();
}

TEST(a_pipe_that_failed_to_bind_can_open_what_is_not_a_socket) {
  uv_pipe_t pipe;
  int ends[2];
  CHECK_OK(uv_pipe(ends, 0, 0) || uv_pipe_init(LOOP, &pipe, false));
  CHECK_EQ(uv_pipe_bind(&pipe, "missing/socket"), UV_EACCES);
  CHECK_OK(uv_pipe_open(&pipe, ends[1]));
  CHECK_EQ(uv_try_write(STREAM(&pipe), TEXT("x"), 1), 1);
  close(ends[0]);
  finish();
}
