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

GYRE_TEST(gathered_writes_wait_for_the_turn_and_keep_their_order) {
  static uv_write_t writes[100][2];
  connect_all(100);
  CHECK_EQ(uv_try_write(STREAM(connections), TEXT("x"), 1), UV_EAGAIN);
  for (int i = 0; i < 100; i++) {
    uv_buf_t parts[] = {*TEXT("a"), *TEXT("b")};
    CHECK_OK(uv_write(&writes[i][0], STREAM(&connections[i]), i % 2 ? parts : TEXT("ab"), 1 + i % 2,
                      NULL));
    CHECK_OK(uv_write(&writes[i][1], STREAM(&connections[i]), TEXT("c"), 1, NULL));
  }
  CHECK_EQ(recv(peers[99], (char[1]){0}, 1, MSG_DONTWAIT), -1);
  run();
  for (int i = 0; i < 100; i++)
    expect(peers[i], "abc");
  finish();
}

GYRE_TEST(gathered_writes_go_before_a_close_or_an_exit) {
  uv_write_t writes[3];
  connect_all(2);
  CHECK_OK(uv_write(&writes[0], STREAM(&connections[0]), TEXT("clo"), 1, note_write));
  CHECK_OK(uv_write(&writes[1], STREAM(&connections[0]), TEXT("se"), 1, note_write));
  uv_close(HANDLE(&connections[0]), NULL);
  expect(peers[0], "close");
  run();
  CHECK_LOG("write:ok write:ok");
  pid_t child = fork();
  if (child == 0) {
    CHECK_OK(uv_write(&writes[2], STREAM(&connections[1]), TEXT("exit"), 1, NULL));
    exit(0);
  }
  CHECK_OK(await_exit(child));
  expect(peers[1], "exit");
  finish();
}

GYRE_TEST(gathered_writes_go_once_and_before_a_child_starts) {
  uv_write_t writes[2];
  connect_all(1);
  CHECK_OK(uv_write(&writes[0], STREAM(connections), TEXT("1"), 1, NULL));
  pid_t child = fork();
  if (child == 0) {
    CHECK_OK(uv_loop_fork(LOOP));
    finish();
    _exit(0);
  }
  CHECK_OK(await_exit(child));

  CHECK_OK(uv_write(&writes[1], STREAM(connections), TEXT("2"), 1, NULL));
  uv_process_t process;
  uv_stdio_container_t stdio[] = {{UV_IGNORE, {NULL}}, {UV_INHERIT_STREAM, {STREAM(connections)}}};
  uv_process_options_t options = {
      .file = "echo", .args = (char *[]){"echo", "3", NULL}, .stdio_count = 2, .stdio = stdio};
  CHECK_OK(uv_spawn(LOOP, &process, &options));
  CHECK_OK(waitid(P_PID, process.pid, &(siginfo_t){0}, WEXITED | WNOWAIT));
  run();
  expect(peers[0], "123\n");
  finish();
}

static void finish_loop(void *loop) {
  close_loop(loop);
}

GYRE_TEST(a_loop_with_gathered_writes_may_end_on_another_thread) {
  uv_write_t req;
  uv_thread_t thread;
  connect_all(1);
  CHECK_OK(uv_write(&req, STREAM(connections), TEXT("moved"), 1, NULL));
  CHECK_OK(uv_thread_create(&thread, finish_loop, LOOP) || uv_thread_join(&thread));
  expect(peers[0], "moved");
  exit(0);
}
#endif
