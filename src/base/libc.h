// Stand-ins for what glibc 2.28, the oldest that Node runs on, lacks.
#ifndef GYRE_BASE_LIBC_H
#define GYRE_BASE_LIBC_H

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

static inline pid_t gy_thread_id(void) {
  return (pid_t)syscall(SYS_gettid);
}

#endif
