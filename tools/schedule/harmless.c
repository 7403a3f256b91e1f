// For a run that the user did not ask for: the kernel ends the process before it changes a file,
// opens a socket, signals another process or starts a program. This guards against accidents, and
// is no sandbox.
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "schedule/scheduler.h"

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, action)
#define FORBID(name)                                                                               \
  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 1), RETURN(SECCOMP_RET_KILL_PROCESS)
// If that argument has any of those bits. Its low half comes first on the machines that we support.
#define FORBID_WITH(name, argument, bits)                                                          \
  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 4), LOAD(args[argument]),                     \
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, bits, 0, 1), RETURN(SECCOMP_RET_KILL_PROCESS),          \
      RETURN(SECCOMP_RET_ALLOW)

enum {
  CHANGING = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC
};

static struct sock_filter rules[] = {
    LOAD(nr),
    FORBID_WITH(openat, 2, CHANGING),
    FORBID_WITH(kill, 1, ~0u),
    FORBID(openat2),
    FORBID(unlinkat),
    FORBID(renameat),
    FORBID(renameat2),
    FORBID(mkdirat),
    FORBID(mknodat),
    FORBID(linkat),
    FORBID(symlinkat),
    FORBID(fchmod),
    FORBID(fchmodat),
    FORBID(fchown),
    FORBID(fchownat),
    FORBID(truncate),
    FORBID(utimensat),
    FORBID(setxattr),
    FORBID(lsetxattr),
    FORBID(fsetxattr),
    FORBID(socket),
    FORBID(execve),
    FORBID(execveat),
#ifdef SYS_open // newer machines have only the calls above
    FORBID_WITH(open, 1, CHANGING),
    FORBID(creat),
    FORBID(unlink),
    FORBID(rename),
    FORBID(mkdir),
    FORBID(rmdir),
    FORBID(mknod),
    FORBID(link),
    FORBID(symlink),
    FORBID(chmod),
    FORBID(chown),
    FORBID(lchown),
    FORBID(utime),
    FORBID(utimes),
    FORBID(futimesat),
#endif
    RETURN(SECCOMP_RET_ALLOW),
};

bool gy_schedule_is_harmless(void) {
  return gy_plan_find("harmless") != NULL;
}

void gy_make_harmless(void) {
  struct sock_fprog program = {sizeof rules / sizeof *rules, rules};
  // Its end is expected, and must leave no core file.
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &program) != 0)
    raise(SIGSYS);
}
