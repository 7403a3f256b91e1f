#include "load.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sched.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t loadgen;
static FILE *loadgen_output;

/* Pins the calling thread to the first usable CPU and returns the last one. */
static int split_cpus(void) {
  cpu_set_t set;
  int first = 0, last = CPU_SETSIZE - 1;
  CHECK(sched_getaffinity(0, sizeof set, &set) == 0 && CPU_COUNT(&set) >= 2);
  while (!CPU_ISSET(first, &set))
    first++;
  while (!CPU_ISSET(last, &set))
    last--;
  CPU_ZERO(&set);
  CPU_SET(first, &set);
  CHECK(sched_setaffinity(0, sizeof set, &set) == 0);
  return last;
}

/* loadgen sits beside this program. Its empty environment keeps LD_PRELOAD out. */
static pid_t start_loadgen(char *mode, int port, int sockets, int output, int control) {
  char path[PATH_MAX + sizeof "loadgen"] = "", port_arg[16], sockets_arg[16], cpu_arg[16];
  CHECK(readlink("/proc/self/exe", path, PATH_MAX) > 0);
  memcpy(strrchr(path, '/') + 1, "loadgen", sizeof "loadgen");
  snprintf(port_arg, sizeof port_arg, "%d", port);
  snprintf(sockets_arg, sizeof sockets_arg, "%d", sockets);
  snprintf(cpu_arg, sizeof cpu_arg, "%d", split_cpus());

  char *args[] = {path, mode, port_arg, sockets_arg, cpu_arg, NULL}, *env[] = {NULL};
  posix_spawn_file_actions_t actions;
  pid_t pid;
  CHECK(posix_spawn_file_actions_init(&actions) == 0);
  CHECK(posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) == 0);
  CHECK(posix_spawn_file_actions_adddup2(&actions, control, CONTROL_FD) == 0);
  CHECK(posix_spawn(&pid, path, &actions, NULL, args, env) == 0);
  posix_spawn_file_actions_destroy(&actions);
  return pid;
}

int load_start(char *mode, int port, int sockets) {
  int output_fds[2], control_fds[2];
  CHECK(pipe2(output_fds, O_CLOEXEC) == 0 && pipe2(control_fds, O_CLOEXEC) == 0);
  loadgen = start_loadgen(mode, port, sockets, output_fds[1], control_fds[1]);
  close(output_fds[1]);
  close(control_fds[1]);
  loadgen_output = fdopen(output_fds[0], "r");
  CHECK(loadgen_output != NULL);
  return control_fds[0];
}

void load_await_burst(void) {
  CHECK(fgetc(loadgen_output) == '\n');
}

result_t load_finish(uint64_t bytes_received) {
  result_t result;
  uint64_t bytes_sent;
  int status;
  CHECK(waitpid(loadgen, &status, 0) == loadgen && status == 0);
  CHECK(fscanf(loadgen_output, "%lf %" SCNu64 " %" SCNu64 " %" SCNu64, &result.ops, &result.wall_ns,
               &result.cpu_ns, &bytes_sent) == 4);
  fclose(loadgen_output);
  CHECK(bytes_received == bytes_sent);
  return result;
}
