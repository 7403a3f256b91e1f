// What a tool was started with, kept for its program. The runtime would decode the arguments and
// the environment, fill closed streams, and change signals, limits and the descriptors' flags.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "launch/launch.h"

tool_inheritance tool_inherited;

static int stream_flags[TOOL_STREAMS]; // -1 if closed
static sigset_t blocked, ignored, pending;
static struct rlimit limits[RLIM_NLIMITS];

static void *resize(void *memory, size_t bytes) {
  memory = realloc(memory, bytes);
  if (memory == NULL)
    tool_fail("out of memory");
  return memory;
}

static tool_strings join(char **strings) {
  tool_strings joined = {resize(NULL, 1), 0};
  for (; *strings != NULL; strings++) {
    size_t size = strlen(*strings) + 1;
    joined.bytes = resize(joined.bytes, joined.size + size);
    memcpy(joined.bytes + joined.size, *strings, size);
    joined.size += size;
  }
  return joined;
}

// One that closes on exec was not inherited: a preloaded library opened it.
static void list_descriptors(void) {
  DIR *folder = opendir("/proc/self/fd");
  if (folder == NULL)
    tool_fail("cannot read /proc/self/fd: %m");
  for (struct dirent *entry; (entry = readdir(folder)) != NULL;) {
    int fd = (int)strtol(entry->d_name, NULL, 10);
    if (fd < TOOL_STREAMS || fcntl(fd, F_GETFD) != 0)
      continue;
    tool_inherited.fds = resize(tool_inherited.fds, (tool_inherited.fd_count + 1) * sizeof fd);
    tool_inherited.fds[tool_inherited.fd_count++] = fd;
  }
  closedir(folder);
}

static void keep_signals(void) {
  sigprocmask(SIG_SETMASK, NULL, &blocked);
  sigpending(&pending);
  // They are the program's, and would end the tool once it unblocks them.
  while (sigtimedwait(&pending, NULL, &(struct timespec){0}) > 0)
    continue;
  struct sigaction action;
  for (int number = 1; number < NSIG; number++) {
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
      sigaddset(&ignored, number);
  }
}

void tool_keep_inheritance(char **argv) {
  tool_inherited.arguments = join(argv);
  tool_inherited.environment = join(environ);
  for (int fd = 0; fd < TOOL_STREAMS; fd++)
    stream_flags[fd] = fcntl(fd, F_GETFL);
  list_descriptors();
  keep_signals();
  for (int resource = 0; resource < RLIM_NLIMITS; resource++)
    getrlimit(resource, &limits[resource]);
}

bool tool_was_ignored(int signal) {
  return sigismember(&ignored, signal) == 1;
}

static bool restore_stream(int fd, int source) {
  if (source != fd)
    return dup2(source, fd) == fd;
  if (stream_flags[fd] < 0)
    close(fd);
  else
    fcntl(fd, F_SETFL, stream_flags[fd]);
  return true;
}

// Returns only if it fails. The tool has threads, so this keeps to async-signal-safe calls.
static void become_program(const tool_launch *launch) {
  if (launch->is_detached && setsid() < 0)
    return;
  for (int fd = 0; fd < TOOL_STREAMS; fd++) {
    if (!restore_stream(fd, launch->streams[fd]))
      return;
  }
  for (size_t i = 0; i < tool_inherited.fd_count; i++)
    fcntl(tool_inherited.fds[i], F_SETFD, 0);
  for (int resource = 0; resource < RLIM_NLIMITS; resource++)
    setrlimit(resource, &limits[resource]);
  for (int number = 1; number < NSIG; number++) {
    signal(number, tool_was_ignored(number) ? SIG_IGN : SIG_DFL);
    if (sigismember(&pending, number) == 1)
      kill(getpid(), number);
  }
  sigprocmask(SIG_SETMASK, &blocked, NULL);
  execve(launch->argv[0], launch->argv, launch->env);
}

pid_t tool_start_program(const tool_launch *launch) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return -errno;
  // The tool's handlers must not run in the child.
  sigset_t all, mask;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &mask);
  pid_t pid = fork();
  if (pid == 0) {
    become_program(launch);
    (void)!write(ends[1], &errno, sizeof errno);
    _exit(EXIT_FAILURE);
  }
  int error = pid < 0 ? errno : 0;
  close(ends[1]);
  if (pid > 0 && read(ends[0], &error, sizeof error) > 0)
    waitpid(pid, NULL, 0);
  close(ends[0]);
  sigprocmask(SIG_SETMASK, &mask, NULL);
  return error != 0 ? -error : pid;
}
