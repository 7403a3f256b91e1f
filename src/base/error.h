// From the C library's ways of failing to ours: a negative code.
#ifndef GYRE_BASE_ERROR_H
#define GYRE_BASE_ERROR_H

#include <assert.h>
#include <errno.h>
#include <sys/types.h>
#include <unistd.h>

#include "base/libc.h"

// The code of the call that has just failed.
static inline int gy_last_error(void) {
  int error = -errno;
  assert(error < 0);
  return error;
}

// The result of a call that fails by returning -1, or its code.
static inline ssize_t gy_result(ssize_t result) {
  return result < 0 ? gy_last_error() : result;
}

// Evaluates such a call again for as long as a signal interrupts it; then as gy_result.
#define GY_RETRY(call) gy_result(TEMP_FAILURE_RETRY(call))

// Ends the process, for a failure that the API gives no way to report.
_Noreturn void gy_fatal(const char *operation, int error);

#endif
