// Under a tool, tells of each child that has a libuv but will load nothing of ours, and so cannot
// speak for itself: a static program, or one for musl. Its file is read as it is about to start.
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <unistd.h>

#include "interpose.h"
#include "program.h"
#include "unseen.h"

__attribute__((constructor)) static void start(void) {
  unseen_start();
}

static void examine(const char *path) {
  if (!unseen_is_wanted())
    return;
  int saved_errno = errno;
  script_line line;
  for (int depth = 0; depth < MAX_INTERPRETERS && program_read_script(path, &line); depth++)
    path = line.interpreter;
  const char *reason = program_obstacle(path);
  if (reason != NULL)
    unseen_append(path, reason, NULL);
  errno = saved_errno;
}

// The function that we stand in for is about to read PATH too.
static void search_and_examine(const char *name) {
  int saved_errno = errno;
  char path[PATH_MAX];
  if (unseen_is_wanted() && program_find(name, getenv("PATH"), path))
    examine(path);
  errno = saved_errno;
}

EXPORTED int execve(const char *path, char *const argv[], char *const envp[]) {
  examine(path);
  return REAL(execve)(path, argv, envp);
}

EXPORTED int execv(const char *path, char *const argv[]) {
  examine(path);
  return REAL(execv)(path, argv);
}

EXPORTED int execvp(const char *file, char *const argv[]) {
  search_and_examine(file);
  return REAL(execvp)(file, argv);
}

EXPORTED int execvpe(const char *file, char *const argv[], char *const envp[]) {
  search_and_examine(file);
  return REAL(execvpe)(file, argv, envp);
}

EXPORTED int posix_spawn(pid_t *pid, const char *path,
                         const posix_spawn_file_actions_t *file_actions,
                         const posix_spawnattr_t *attrp, char *const argv[], char *const envp[]) {
  examine(path);
  return REAL(posix_spawn)(pid, path, file_actions, attrp, argv, envp);
}

EXPORTED int posix_spawnp(pid_t *pid, const char *file,
                          const posix_spawn_file_actions_t *file_actions,
                          const posix_spawnattr_t *attrp, char *const argv[], char *const envp[]) {
  search_and_examine(file);
  return REAL(posix_spawnp)(pid, file, file_actions, attrp, argv, envp);
}
