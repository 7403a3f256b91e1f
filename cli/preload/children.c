// Stands in for the functions that execute a program, to do what the child cannot do for itself.
#include <alloca.h>
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <unistd.h>

#include "environment.h"
#include "interpose.h"
#include "program.h"
#include "unseen.h"

// The copy is on the caller's stack, since the child of a vfork() may not allocate.
#define CORRECTED(env)                                                                             \
  ({                                                                                               \
    size_t bytes = environment_copy_bytes(env);                                                    \
    void *room = bytes > 0 ? alloca(bytes) : NULL;                                                 \
    room != NULL ? environment_correct(env, room) : (env);                                         \
  })

static struct {
  __typeof__(execve) *execve, *execvpe;
  __typeof__(execv) *execv, *execvp;
  __typeof__(posix_spawn) *posix_spawn, *posix_spawnp;
} next;

// Ahead of need: after a bare clone(), dlsym() could wait for a lock that no thread will release.
__attribute__((constructor)) static void find_real_functions(void) {
  if (next.posix_spawnp != NULL)
    return;
  next.execve = REAL(execve);
  next.execvpe = REAL(execvpe);
  next.execv = REAL(execv);
  next.execvp = REAL(execvp);
  next.posix_spawn = REAL_SINCE(posix_spawn, "GLIBC_2.15");
  next.posix_spawnp = REAL_SINCE(posix_spawnp, "GLIBC_2.15");
}

// Under a tool, tells of a child that has a libuv but will load nothing of ours, and so cannot
// speak for itself: a static program, or one for musl. Also of one whose user cannot read our
// libraries, since we will see nothing of what that starts.
static void prepare(const char *path, char *const *env) {
  find_real_functions(); // another library's constructor may come before ours
  if (!unseen_is_wanted())
    return;
  int saved_errno = errno;
  script_line line;
  for (int depth = 0; depth < MAX_INTERPRETERS && program_read_script(path, &line); depth++)
    path = line.interpreter;
  const char *reason = program_obstacle(path);
  if (reason == NULL && environment_loses_preload(env) && unseen_is_shut_out())
    reason = "it runs as another user, who may not read Gyre's libraries";
  if (reason != NULL)
    unseen_append(path, reason, NULL);
  errno = saved_errno;
}

// The function that we stand in for is about to read PATH too.
static void search_and_prepare(const char *name, char *const *env) {
  find_real_functions();
  int saved_errno = errno;
  char path[PATH_MAX];
  if (unseen_is_wanted() && program_find(name, getenv("PATH"), path))
    prepare(path, env);
  errno = saved_errno;
}

EXPORTED int execve(const char *path, char *const argv[], char *const envp[]) {
  prepare(path, envp);
  return next.execve(path, argv, CORRECTED(envp));
}

EXPORTED int execv(const char *path, char *const argv[]) {
  prepare(path, environ);
  char *const *env = CORRECTED(environ);
  return env == environ ? next.execv(path, argv) : next.execve(path, argv, env);
}

EXPORTED int execvp(const char *file, char *const argv[]) {
  search_and_prepare(file, environ);
  char *const *env = CORRECTED(environ);
  return env == environ ? next.execvp(file, argv) : next.execvpe(file, argv, env);
}

EXPORTED int execvpe(const char *file, char *const argv[], char *const envp[]) {
  search_and_prepare(file, envp);
  return next.execvpe(file, argv, CORRECTED(envp));
}

EXPORTED int posix_spawn(pid_t *pid, const char *path,
                         const posix_spawn_file_actions_t *file_actions,
                         const posix_spawnattr_t *attrp, char *const argv[], char *const envp[]) {
  prepare(path, envp);
  return next.posix_spawn(pid, path, file_actions, attrp, argv, CORRECTED(envp));
}

EXPORTED int posix_spawnp(pid_t *pid, const char *file,
                          const posix_spawn_file_actions_t *file_actions,
                          const posix_spawnattr_t *attrp, char *const argv[], char *const envp[]) {
  search_and_prepare(file, envp);
  return next.posix_spawnp(pid, file, file_actions, attrp, argv, CORRECTED(envp));
}
