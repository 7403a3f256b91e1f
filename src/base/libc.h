// Stand-ins for what musl lacks, or glibc 2.28, the oldest that Node runs on.
#ifndef GYRE_BASE_LIBC_H
#define GYRE_BASE_LIBC_H

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef STATX_BASIC_STATS
#include <linux/stat.h>
#endif

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

#ifndef PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP
#define PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP PTHREAD_MUTEX_INITIALIZER // musl's all spin first
#endif

#ifndef TEMP_FAILURE_RETRY
#define TEMP_FAILURE_RETRY(call)                                                                   \
  __extension__({                                                                                  \
    long result_of_try;                                                                            \
    do                                                                                             \
      result_of_try = (call);                                                                      \
    while (result_of_try == -1 && errno == EINTR);                                                 \
    result_of_try;                                                                                 \
  })
#endif

// Spares each use of a thread-local variable a call. musl's dlopen() refuses a library that does
// so.
#ifdef __GLIBC__
#define GY_INITIAL_EXEC __attribute__((tls_model("initial-exec")))
#else
#define GY_INITIAL_EXEC
#endif

static inline pid_t gy_thread_id(void) {
  return (pid_t)syscall(SYS_gettid);
}

// That of the calling thread. musl's sched_getscheduler() always fails.
static inline int gy_scheduling_policy(void) {
  return (int)syscall(SYS_sched_getscheduler, 0);
}

// What follows the last slash, as from glibc's basename(). musl's writes into the path.
static inline const char *gy_base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash != NULL ? slash + 1 : path;
}

// The bare system call. musl has statx() only since 1.2.5, and both C libraries hide ENOSYS behind
// an imitation that leaves fields out. Not inline, so that the tests can make it fail.
int gy_statx(int fd, const char *path, int flags, unsigned mask, struct statx *status);

#endif
