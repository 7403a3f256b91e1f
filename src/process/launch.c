// vfork() takes the same time however large the parent is, so it is used wherever no program could
// tell it from libuv's fork(). Its child runs in the parent's memory until it executes the program,
// so it only makes system calls and writes to its own stack.
// posix_spawn() could neither change the user nor search the child's own PATH.
#include "process/launch.h"

#include <grp.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "base/error.h"
#include "loop/hooks.h"
#include "os/descriptor.h"
#include "os/fork_handlers.h"
#include "os/pseudo_file.h"

enum {
  STANDARD_SIGNALS = 32 // the real-time ones follow
};

static void reset_signals(void) {
  for (int signum = 1; signum < NSIG; signum++) {
    // libuv lets the child inherit an ignored real-time signal.
    struct sigaction now;
    if (signum < STANDARD_SIGNALS || (sigaction(signum, NULL, &now) == 0 &&
                                      now.sa_handler != SIG_IGN && now.sa_handler != SIG_DFL))
      sigaction(signum, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
}

static int place(int fd, int number) {
  if (fd < 0) {
    fd = GY_RETRY(open("/dev/null", O_CLOEXEC | (number == STDIN_FILENO ? O_RDONLY : O_RDWR)));
    if (fd < 0)
      return fd;
  }
  int result = fd == number ? gy_set_cloexec(fd, false) : GY_RETRY(dup2(fd, number));
  // Few programs cope with standard streams that do not block.
  if (result >= 0 && number <= STDERR_FILENO)
    gy_set_nonblocking(number, false);
  return MIN(result, 0);
}

static int arrange_descriptors(gy_stdio *stdio, int count) {
  // A source below its destination would be overwritten before its turn.
  for (int number = 0; number < count; number++) {
    int fd = stdio[number].child_fd;
    if (fd >= 0 && fd < number && (fd = gy_result(fcntl(fd, F_DUPFD_CLOEXEC, count))) < 0)
      return fd;
    stdio[number].moved_fd = fd;
  }
  int error = 0;
  for (int number = 0; number < count && error == 0; number++) {
    if (stdio[number].moved_fd >= 0 || number <= STDERR_FILENO)
      error = place(stdio[number].moved_fd, number);
  }
  for (int number = 0; number < count; number++) {
    if (stdio[number].child_fd >= count)
      close(stdio[number].child_fd);
  }
  return error;
}

static int change_identity(const uv_process_options_t *options) {
  // Root's other groups must not outlive its user id. Only root can drop them.
  if (setgroups(0, NULL) != 0 && errno != EPERM)
    return gy_last_error();
  if (options->flags & UV_PROCESS_SETGID && setgid(options->gid) != 0)
    return gy_last_error();
  return options->flags & UV_PROCESS_SETUID ? gy_result(setuid(options->uid)) : 0;
}

static const char *search_path(char **env) {
  for (; env != NULL && *env != NULL; env++) {
    if (strncmp(*env, "PATH=", strlen("PATH=")) == 0)
      return *env + strlen("PATH=");
  }
  // Where the C library's execvp() looks.
#ifdef __GLIBC__
  return "/bin:/usr/bin";
#else
  return "/usr/local/bin:/bin:/usr/bin";
#endif
}

// execvpe() would search the parent's PATH. It still decides whether a script that has no #! line
// runs: glibc's gives it to the shell, and musl's refuses it.
static int execute(const char *file, char **args, char **env) {
  if (file[0] == '\0' || strchr(file, '/') != NULL)
    return gy_result(execvpe(file, args, env));
  size_t file_size = strlen(file) + 1;
  if (file_size > NAME_MAX + 1)
    return UV_ENAMETOOLONG;
  int verdict = UV_ENOENT;
  for (const char *folder = search_path(env), *end;; folder = end + 1) {
    end = strchrnul(folder, ':');
    char path[PATH_MAX + NAME_MAX + 2] = ".";
    size_t length = end - folder;
    if (length < PATH_MAX) {
      memcpy(path, folder, length);
      length = MAX(length, 1);
      path[length] = '/';
      memcpy(path + length + 1, file, file_size);
      int error = gy_result(execvpe(path, args, env));
      if (error == UV_EACCES)
        verdict = error;
      else if (error != UV_ENOENT && error != UV_ENOTDIR)
        return error;
    }
    if (*end == '\0')
      return verdict;
  }
}

static bool changes_identity(const uv_process_options_t *options) {
  return options->flags & (UV_PROCESS_SETUID | UV_PROCESS_SETGID);
}

// Not inlined, so that it leaves the frame of vfork()'s caller alone.
__attribute__((noinline)) static _Noreturn void
run_child(const uv_process_options_t *options, gy_stdio *stdio, int count, int report_fd) {
  if (report_fd < count)
    report_fd = fcntl(report_fd, F_DUPFD_CLOEXEC, count);
  if (options->flags & UV_PROCESS_DETACHED)
    setsid();
  int error = arrange_descriptors(stdio, count);
  if (error == 0 && options->cwd != NULL)
    error = gy_result(chdir(options->cwd));
  if (error == 0 && changes_identity(options))
    error = change_identity(options);
  if (error == 0) {
    reset_signals();
    error = execute(options->file, options->args, options->env != NULL ? options->env : environ);
  }
  GY_RETRY(write(report_fd, &error, sizeof error));
  _exit(127);
}

static unsigned long field_of(const char *status, const char *label) {
  const char *line = strstr(status, label);
  return line != NULL ? strtoul(line + strlen(label), NULL, 10) : 0;
}

// A child's peak memory starts at its parent's present size after fork(), but at the parent's peak
// after vfork(). Up to a quarter more is within what a garbage collector makes of it anyway.
static bool is_near_peak_memory(void) {
  char status[4096];
  if (gy_read_text("/proc/self/status", status, sizeof status) != 0)
    return false;
  unsigned long peak_kib = field_of(status, "\nVmHWM:"), now_kib = field_of(status, "\nVmRSS:");
  return now_kib > 0 && peak_kib <= now_kib + now_kib / 4;
}

// Another user's process must never share our memory. Only fork() runs fork handlers, through which
// uvloop calls a child's preexec_fn.
static bool may_share_memory(const uv_process_options_t *options) {
  return !changes_identity(options) && !gy_keeps_libuv_rules && !gy_may_have_fork_handlers() &&
         is_near_peak_memory();
}

// No signal handler may run in the child. Faults are the exception: blocked, they would be fatal,
// and a fork handler's garbage collector or sandbox may count on catching them.
static void block_signals(sigset_t *saved) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS};
  sigset_t blocked;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
    sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_BLOCK, &blocked, saved);
}

static int start_child(const uv_process_options_t *options, gy_stdio *stdio, int count,
                       int report_fd) {
  bool shares_memory = may_share_memory(options);
  sigset_t saved;
  block_signals(&saved);
  // NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
  pid_t pid = shares_memory ? vfork() : fork();
  if (pid == 0)
    run_child(options, stdio, count, report_fd); // NOLINT(clang-analyzer-unix.Vfork)
  int result = gy_result(pid);
  pthread_sigmask(SIG_SETMASK, &saved, NULL);
  return result;
}

int gy_launch(const uv_process_options_t *options, gy_stdio *stdio, int stdio_count) {
  // Executing the program closes this pipe; failing writes the reason to it.
  int report[2];
  if (pipe2(report, O_CLOEXEC) != 0)
    return gy_last_error();
  int pid = start_child(options, stdio, stdio_count, report[1]);
  gy_close(report[1]);
  int error = 0;
  if (pid > 0 && GY_RETRY(read(report[0], &error, sizeof error)) == sizeof error)
    GY_RETRY(waitpid(pid, NULL, 0));
  gy_close(report[0]);
  return error != 0 ? error : pid;
}
