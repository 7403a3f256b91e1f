// How the poller is chosen, and the hazards that a ring could bring.
#include <linux/seccomp.h>
#include <sys/syscall.h>

#include "support.h"

static void idle(uv_idle_t *handle) {
}

static void spin(void) {
  static uv_idle_t spinner;
  CHECK_OK(uv_idle_init(LOOP, &spinner) || uv_idle_start(&spinner, idle));
  for (int i = 0; i < 1000; i++)
    turn();
}

TEST(a_port_is_free_the_moment_its_server_is_killed) {
  for (int i = 0; i < 10; i++) {
    int ends[2], port = 0;
    CHECK_OK(pipe(ends));
    pid_t child = fork();
    if (child == 0) {
      uv_tcp_t server;
      port = listen_on_loopback(&server, 1, NULL);
      spin();
      CHECK_EQ(write(ends[1], &port, sizeof port), sizeof port);
      run();
    }
    CHECK_EQ(read(ends[0], &port, sizeof port), sizeof port);
    kill(child, SIGKILL);
    CHECK_EQ(await_exit(child), 128 + SIGKILL);
    struct sockaddr_in address = loopback(port);
    CHECK_OK(bind(socket(AF_INET, SOCK_STREAM, 0), ADDRESS(&address), sizeof address));
  }
}

TEST(the_peer_sees_a_close_at_once) {
  uv_pipe_t pipe;
  int peer = open_pair(&pipe, false);
  CHECK_OK(uv_read_start(STREAM(&pipe), lend_buffer, note_read));
  spin();
  uv_close(HANDLE(&pipe), NULL);
  CHECK_EQ(recv(peer, (char[1]){0}, 1, MSG_DONTWAIT), 0);
  finish();
}

TEST(unread_bytes_stay_in_the_kernel) {
  uv_pipe_t pipe;
  int peer = open_pair(&pipe, false), fd = -1;
  CHECK_OK(uv_read_start(STREAM(&pipe), lend_buffer, note_read) || uv_fileno(HANDLE(&pipe), &fd));
  spin();
  CHECK_EQ(write(peer, "x", 1), 1);
  CHECK_OK(uv_read_stop(STREAM(&pipe)));
  turn();
  CHECK_EQ(read(fd, (char[1]){0}, 1), 1);
  finish();
}

static void note_open(uv_fs_t *req) {
  note("open:%s", outcome(MIN(req->result, 0)));
  uv_fs_req_cleanup(req);
}

TEST(nothing_keeps_the_credentials_from_before_setuid) {
  if (geteuid() != 0)
    SKIP("needs root");
  uv_fs_t req;
  write_file("secret", "");
  CHECK_OK(chmod("secret", 0600) || chmod(".", 0755));
  spin();
  CHECK_OK(uv_fs_open(LOOP, &req, "secret", O_RDONLY, 0, note_open));
  run_until("open");
  CHECK_LOG("open:ok");
  CHECK_OK(setuid(65534) || uv_fs_open(LOOP, &req, "secret", O_RDONLY, 0, note_open));
  run_until("open");
  CHECK_LOG("open:EACCES");
  _exit(0); // LeakSanitizer cannot examine a process that has changed its user
}

#if TESTING_GYRE
static void refuse_io_uring(unsigned action) {
  filter_system_call(SYS_io_uring_setup, action);
  filter_system_call(SYS_io_uring_enter, action);
}

// Runs the rest of its command line as a container would.
TEST_CHILD(without_io_uring) {
  refuse_io_uring(SECCOMP_RET_ERRNO | EPERM);
  CHECK_OK(execvp(test_argv[3], test_argv + 3));
}

GYRE_TEST(a_busy_loop_gets_a_ring_and_survives_losing_it) {
  uv_pipe_t pipe;
  if (syscall(SYS_io_uring_setup, 0, NULL) != -1 || errno != EFAULT)
    SKIP("this system refuses io_uring");
  CHECK_OK(unsetenv("GYRE_POLLER"));
  int peer = open_pair(&pipe, false);
  CHECK_OK(uv_read_start(STREAM(&pipe), lend_buffer, note_read));
  CHECK_STR(gyre_poller_name(LOOP), "epoll");
  spin();
  CHECK_STR(gyre_poller_name(LOOP), "uring");
  refuse_io_uring(SECCOMP_RET_ERRNO | EPERM);
  CHECK_EQ(write(peer, "x", 1), 1);
  turn();
  CHECK_LOG("read:x");
  CHECK_STR(gyre_poller_name(LOOP), "epoll");
  finish();
}

GYRE_TEST(a_refused_ring_is_an_error_if_it_was_forced) {
  refuse_io_uring(SECCOMP_RET_ERRNO | EPERM);
  CHECK_OK(setenv("GYRE_POLLER", "uring", true));
  CHECK_EQ(uv_loop_init(&(uv_loop_t){0}), UV_EPERM);
}

GYRE_TEST(a_refused_ring_is_otherwise_done_without) {
  refuse_io_uring(SECCOMP_RET_ERRNO | EPERM);
  CHECK_OK(unsetenv("GYRE_POLLER"));
  spin();
  CHECK_STR(gyre_poller_name(LOOP), "epoll");
  finish();
}

GYRE_TEST(an_unknown_poller_is_an_error) {
  CHECK_OK(setenv("GYRE_POLLER", "kqueue", true));
  CHECK_EQ(uv_loop_init(&(uv_loop_t){0}), UV_EINVAL);
}

GYRE_TEST(our_switch_avoids_a_filter_that_kills) {
  refuse_io_uring(SECCOMP_RET_KILL_PROCESS);
  CHECK_OK(setenv("GYRE_POLLER", "epoll", true));
  spin();
  finish();
}

GYRE_TEST(libuvs_switch_avoids_a_filter_that_kills) {
  refuse_io_uring(SECCOMP_RET_KILL_PROCESS);
  CHECK_OK(unsetenv("GYRE_POLLER") || setenv("UV_USE_IO_URING", "0", true));
  spin();
  finish();
}
#endif
