// Catches the signals that are meant for a tool's program, and tells tools/launch/signals.js
// through a pipe. JavaScript could neither catch the real-time signals nor tell a sent SIGSEGV from
// a crash.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "launch/launch.h"

enum {
  SENT_TO_GROUP = 0x80 // added to a signal's number, in the pipe
};

static int report_fd;
static bool is_witness;
static struct sigaction previous[NSIG];

// The terminal sends SIGTTIN and SIGTTOU for the tool's own reads and writes too.
static bool is_passed_on(int number) {
  static const int others[] = {SIGKILL, SIGSTOP, SIGTTIN, SIGTTOU, SIGCHLD};
  for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
    if (others[i] == number)
      return false;
  }
  return true;
}

// Whether the tool raised it, crashed or used up its CPU time. The kernel's others come from the
// terminal.
static bool is_own(int number, const siginfo_t *info) {
  if (info->si_code <= SI_USER)
    return info->si_pid == getpid();
  return number != SIGINT && number != SIGQUIT && number != SIGHUP && number != SIGALRM &&
         number != SIGTSTP && number != SIGCONT && number != SIGWINCH;
}

static void on_signal(int number, siginfo_t *info, void *context) {
  // The write that caused it fails, which is enough.
  if ((number == SIGPIPE || number == SIGXFSZ) && is_own(number, info))
    return;
  int saved_errno = errno;
  uint8_t report = number | (is_witness ? SENT_TO_GROUP : 0);
  // The tool closes the pipe when there is no program left to pass signals to.
  if (is_own(number, info) || (write(report_fd, &report, 1) < 0 && errno == EPIPE)) {
    sigaction(number, &previous[number], NULL);
    raise(number);
  }
  errno = saved_errno;
}

static const struct sigaction catching = {.sa_sigaction = on_signal,
                                          .sa_flags = SA_SIGINFO | SA_RESTART};

// An idle process, which gets only the signals that go to the whole process group, as Ctrl-C does.
static _Noreturn void be_witness(pid_t tool, char **argv, int read_fd, const sigset_t *mask) {
  is_witness = true;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != tool)
    _exit(EXIT_SUCCESS);
  // A signal that is sent by the tool's name or command line must not pass for the group's.
  prctl(PR_SET_NAME, "signal-witness");
  for (; *argv != NULL; argv++)
    memset(*argv, 0, strlen(*argv));
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
    close(fd);
  for (size_t i = 0; i < tool_inherited.fd_count; i++)
    close(tool_inherited.fds[i]);
  close(read_fd);
  sigprocmask(SIG_SETMASK, mask, NULL);
  for (;;)
    pause();
}

static int above_standard_streams(int fd) {
  int moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (moved < 0)
    tool_fail("cannot start the tool: %m");
  close(fd);
  return moved;
}

int tool_catch_signals(char **argv) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
    tool_fail("cannot start the tool: %m");
  int read_fd = above_standard_streams(ends[0]);
  report_fd = above_standard_streams(ends[1]);

  // What was blocked stays blocked in the program, so the tool has to pass it on too.
  sigset_t all, mask;
  sigfillset(&all);
  sigemptyset(&mask);
  sigprocmask(SIG_SETMASK, &all, NULL);
  for (int number = 1; number < NSIG; number++) {
    if (is_passed_on(number))
      sigaction(number, &catching, &previous[number]);
  }
  // Without a witness every signal is passed on.
  pid_t tool = getpid();
  if (fork() == 0)
    be_witness(tool, argv, read_fd, &mask);
  sigprocmask(SIG_SETMASK, &mask, NULL);
  return read_fd;
}

void tool_retake_signals(void) {
  sigaction(SIGPIPE, &catching, NULL);
  sigaction(SIGXFSZ, &catching, NULL);
  sigaction(SIGWINCH, &catching, NULL);
}

void tool_stop(int signal) {
  struct sigaction before;
  bool is_replaced = sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, &before) == 0;
  raise(signal);
  if (is_replaced)
    sigaction(signal, &before, NULL);
}
