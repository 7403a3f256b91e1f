// The limit on file sizes (ulimit -f). Passing it raises SIGXFSZ, which would kill the program.
#ifndef GYRE_RECORD_FILE_LIMIT_H
#define GYRE_RECORD_FILE_LIMIT_H

#include <stdint.h>
#include <sys/resource.h>

static inline uint64_t gy_file_limit_bytes(void) {
  struct rlimit limit;
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

#endif
