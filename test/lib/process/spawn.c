#include <sys/wait.h>

#include "support.h"

static uv_process_t child;
static uv_pipe_t output;

static void note_exit(uv_process_t *process, int64_t status, int signum) {
  note("exit:%d:%d", (int)status, signum);
}

static int start_shell(uv_process_t *process, const char *script, uv_process_options_t options) {
  options.file = options.file != NULL ? options.file : "sh";
  options.args = (char *[]){"sh", "-c", (char *)script, NULL};
  options.exit_cb = note_exit;
  return uv_spawn(LOOP, process, &options);
}

// Returns the log of the child's output, which it writes in one piece.
static const char *output_of(const char *script, uv_process_options_t options) {
  uv_stdio_container_t stdio[2] = {{UV_IGNORE, {0}},
                                   {UV_CREATE_PIPE | UV_WRITABLE_PIPE, {STREAM(&output)}}};
  options.stdio = stdio;
  options.stdio_count = 2;
  CHECK_OK(uv_pipe_init(LOOP, &output, false) || start_shell(&child, script, options));
  run();
  CHECK_LOG("exit:0:0");
  CHECK_OK(uv_read_start(STREAM(&output), lend_buffer, note_read));
  run();
  finish();
  return take_log();
}

TEST(a_child_gets_its_folder_environment_and_session) {
  uv_process_options_t options = {
      .cwd = "/usr", .env = (char *[]){"WORD=hi", NULL}, .flags = UV_PROCESS_DETACHED};
  CHECK_STR(output_of("read _ _ _ _ _ session _ </proc/$$/stat; printf $WORD$PWD$((session - $$))",
                      options),
            "read:hi/usr0 read:EOF");
}

TEST(the_childs_own_path_is_searched) {
  CHECK_OK(mkdir("bin", 0700));
  write_file("bin/tool", "#!/bin/sh\nprintf found");
  uv_process_options_t options = {.file = "tool", .env = (char *[]){"PATH=/missing::bin", NULL}};
  CHECK_EQ(start_shell(&child, "", options), UV_EACCES);
  finish();
  CHECK_OK(chmod("bin/tool", 0700));
  CHECK_STR(output_of("", options), "read:found read:EOF");
}

TEST(the_c_library_decides_whether_a_bare_script_runs) {
  write_file("tool", "printf ran");
  CHECK_OK(chmod("tool", 0700));
  uv_process_options_t options = {.file = "tool", .env = (char *[]){"PATH=.", NULL}};
#ifdef __GLIBC__
  CHECK_STR(output_of("", options), "read:ran read:EOF");
#else
  CHECK_EQ(start_shell(&child, "", options), UV_ENOEXEC);
  finish();
#endif
}

TEST(signals_start_at_their_defaults) {
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGUSR1);
  CHECK_OK(pthread_sigmask(SIG_BLOCK, &blocked, NULL));
  signal(SIGUSR1, SIG_IGN);
  CHECK_OK(start_shell(&child, "kill -USR1 $$", (uv_process_options_t){0}));
  run();
  CHECK_LOG("exit:0:10");
  finish();
}

TEST(a_failure_is_returned_and_leaves_no_child) {
  CHECK_EQ(start_shell(&child, "", (uv_process_options_t){.file = "no-such-program"}), UV_ENOENT);
  finish();
  CHECK_EQ(start_shell(&child, "", (uv_process_options_t){.cwd = "missing"}), UV_ENOENT);
  finish();
  CHECK_EQ(waitpid(-1, NULL, WNOHANG), -1);
}

TEST(descriptors_can_be_swapped_and_inherited) {
  uv_pipe_t pipe;
  int peer = open_pair(&pipe, false);
  int saved = dup(STDIN_FILENO);
  CHECK_EQ(dup2(open("out", O_WRONLY | O_CREAT, 0600), STDIN_FILENO), STDIN_FILENO);
  uv_stdio_container_t stdio[] = {{UV_INHERIT_STREAM, {STREAM(&pipe)}},
                                  {UV_IGNORE, {0}},
                                  {UV_IGNORE, {0}},
                                  {UV_INHERIT_FD, {.fd = STDIN_FILENO}}};
  CHECK_OK(start_shell(&child, "read word; printf $word >&3; exit 3",
                       (uv_process_options_t){.stdio = stdio, .stdio_count = 4}));
  dup2(saved, STDIN_FILENO);
  CHECK_EQ(write(peer, "hi\n", 3), 3);
  run();
  CHECK_LOG("exit:3:0");
  CHECK_STR(read_file("out"), "hi");
  finish();
}

TEST(a_child_can_run_as_another_user) {
  if (geteuid() != 0)
    SKIP("needs root");
  uv_process_options_t options = {
      .flags = UV_PROCESS_SETUID | UV_PROCESS_SETGID, .uid = 65534, .gid = 65533, .cwd = "/"};
  CHECK_STR(output_of("printf $(id -u):$(id -G)", options), "read:65534:65533 read:EOF");
}

TEST(only_our_own_children_are_reaped) {
  pid_t stranger = fork();
  if (stranger == 0)
    _exit(7);
  CHECK_OK(waitid(P_PID, stranger, &(siginfo_t){0}, WEXITED | WNOWAIT));
  CHECK_OK(start_shell(&child, "exec sleep 30", (uv_process_options_t){0}));
  CHECK_OK(uv_kill(uv_process_get_pid(&child), 0) || uv_process_kill(&child, SIGTERM));
  run();
  CHECK_LOG("exit:0:15");
  CHECK_EQ(uv_process_kill(&child, 0), UV_ESRCH);
  CHECK_EQ(await_exit(stranger), 7);
  finish();
}

static void note_signal(uv_signal_t *handle, int signum) {
  note("%s:%d", (char *)handle->data, signum);
}

TEST(sigchld_is_shared) {
  uv_signal_t handle = {.data = "signal"};
  CHECK_OK(uv_signal_init(LOOP, &handle) || uv_signal_start(&handle, note_signal, SIGCHLD));
  CHECK_OK(start_shell(&child, "exit 1", (uv_process_options_t){0}));
  run_until("exit:1:0");
  run_until("signal:17");
  finish();
}

TEST(each_signal_reaches_each_loop_in_order_of_arrival) {
  uv_loop_t other;
  uv_signal_t one = {.data = "a"}, two = {.data = "b"}, once = {.data = "once"};
  CHECK_OK(uv_loop_init(&other) || uv_signal_init(LOOP, &one) || uv_signal_init(LOOP, &two) ||
           uv_signal_init(&other, &once));
  CHECK_EQ(uv_signal_start(&one, note_signal, SIGKILL), UV_EINVAL);
  CHECK_OK(uv_signal_start(&one, note_signal, SIGUSR1) ||
           uv_signal_start(&two, note_signal, SIGUSR2));
  CHECK_OK(raise(SIGUSR2) || uv_signal_start_oneshot(&once, note_signal, SIGUSR2));
  CHECK_OK(uv_run(&other, UV_RUN_NOWAIT) != 1);
  CHECK_OK(raise(SIGUSR1) || raise(SIGUSR2));
  turn();
  CHECK_OK(uv_run(&other, UV_RUN_DEFAULT));
  CHECK_LOG("b:12 a:10 b:12 once:12");
  CHECK_OK(uv_signal_stop(&one));
  CHECK(signal(SIGUSR1, SIG_DFL) == SIG_DFL);
  close_loop(&other);
  finish();
}

TEST(a_forked_childs_signals_are_its_own) {
  uv_signal_t handle = {.data = "signal"};
  CHECK_OK(uv_signal_init(LOOP, &handle) || uv_signal_start(&handle, note_signal, SIGUSR1));
  pid_t pid = fork();
  if (pid == 0) {
    CHECK_OK(uv_loop_fork(LOOP) || raise(SIGUSR1));
    run_until("signal");
    CHECK_OK(raise(SIGUSR1));
    _exit(0);
  }
  CHECK_OK(await_exit(pid));
  turn();
  CHECK_LOG("");
  finish();
}
