#include <sys/wait.h>

#include "support.h"

#if TESTING_GYRE
static uv_tcp_t server, connections[100];
static int peers[100], count;

static void take(uv_stream_t *listener, int status) {
  CHECK_OK(uv_tcp_init(LOOP, &connections[count]) ||
           uv_accept(listener, STREAM(&connections[count])));
  count++;
}

static void connect_all(int wanted) {
  int port = listen_on_loopback(&server, wanted, take);
  for (int i = 0; i < wanted; i++)
    peers[i] = dial(port);
  while (count < wanted)
    turn();
  uv_close(HANDLE(&server), NULL);
  CHECK_OK(gyre_gather_writes(LOOP, true));
}

static void expect(int peer, const char *text) {
  char got[16] = "";
  CHECK_EQ(recv(peer, got, strlen(text), MSG_WAITALL), strlen(text));
  CHECK_STR(got, text);
}

static void call_action(uv_timer_t *timer) {
  ((void (**)(void))timer->data)[0]();
  uv_stop(LOOP);
}

// Runs `action` as the last callback of a run.
static void in_callback(void (*action)(void)) {
  static uv_timer_t timer;
  CHECK_OK(uv_timer_init(LOOP, &timer) || uv_timer_start(&timer, call_action, 0, 0));
  timer.data = &action;
  CHECK(uv_run(LOOP, UV_RUN_DEFAULT)); // the writes' callbacks are still to come
  timer.data = NULL;
}

static void write_to_all(void) {
  static uv_write_t writes[100][2];
  CHECK_EQ(uv_try_write(STREAM(connections), TEXT("x"), 1), UV_EAGAIN);
  for (int i = 0; i < 100; i++) {
    uv_buf_t parts[] = {*TEXT("a"), *TEXT("b")};
    CHECK_OK(uv_write(&writes[i][0], STREAM(&connections[i]), i % 2 ? parts : TEXT("ab"), 1 + i % 2,
                      NULL));
    CHECK_OK(uv_write(&writes[i][1], STREAM(&connections[i]), TEXT("c"), 1, NULL));
  }
  CHECK_EQ(recv(peers[99], (char[1]){0}, 1, MSG_DONTWAIT), -1);
}

GYRE_TEST(gathered_writes_keep_their_order_and_go_before_the_run_ends) {
  connect_all(100);
  in_callback(write_to_all);
  for (int i = 0; i < 100; i++)
    expect(peers[i], "abc");
  CHECK_EQ(uv_try_write(STREAM(connections), TEXT("outside"), 1), strlen("outside"));
  finish();
}

static void write_then_close_or_exit(void) {
  static uv_write_t writes[3];
  CHECK_OK(uv_write(&writes[0], STREAM(&connections[0]), TEXT("clo"), 1, note_write));
  CHECK_OK(uv_write(&writes[1], STREAM(&connections[0]), TEXT("se"), 1, note_write));
  uv_close(HANDLE(&connections[0]), NULL);
  expect(peers[0], "close");
  pid_t child = fork();
  if (child == 0) {
    CHECK_OK(uv_write(&writes[2], STREAM(&connections[1]), TEXT("exit"), 1, NULL));
    exit(0);
  }
  CHECK_OK(await_exit(child));
  expect(peers[1], "exit");
}

GYRE_TEST(gathered_writes_go_before_a_close_or_an_exit) {
  connect_all(2);
  in_callback(write_then_close_or_exit);
  run();
  CHECK_LOG("write:ok write:ok");
  finish();
}

static void write_then_fork_or_spawn(void) {
  static uv_write_t writes[2];
  static uv_process_t process;
  CHECK_OK(uv_write(&writes[0], STREAM(connections), TEXT("1"), 1, NULL));
  pid_t child = fork();
  if (child == 0)
    exit(0);
  CHECK_OK(await_exit(child));

  CHECK_OK(uv_write(&writes[1], STREAM(connections), TEXT("2"), 1, NULL));
  uv_stdio_container_t stdio[] = {{UV_IGNORE, {NULL}}, {UV_INHERIT_STREAM, {STREAM(connections)}}};
  uv_process_options_t options = {
      .file = "echo", .args = (char *[]){"echo", "3", NULL}, .stdio_count = 2, .stdio = stdio};
  CHECK_OK(uv_spawn(LOOP, &process, &options));
  CHECK_OK(waitid(P_PID, process.pid, &(siginfo_t){0}, WEXITED | WNOWAIT));
}

GYRE_TEST(gathered_writes_go_once_and_before_a_child_starts) {
  connect_all(1);
  in_callback(write_then_fork_or_spawn);
  run();
  expect(peers[0], "123\n");
  finish();
}
#endif
