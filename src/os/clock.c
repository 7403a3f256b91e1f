#include "os/clock.h"

#include <uv.h>

#include "base/error.h"

uint64_t gy_now_ns(void) {
  struct timespec now;
  if (clock_gettime(CLOCK_MONOTONIC, &now) != 0)
    gy_fatal("reading the monotonic clock", gy_last_error());
  return (uint64_t)now.tv_sec * GY_NS_PER_S + now.tv_nsec;
}

int uv_clock_gettime(uv_clock_id clock_id, uv_timespec64_t *ts) {
  if (ts == NULL)
    return UV_EFAULT;
  if (clock_id != UV_CLOCK_MONOTONIC && clock_id != UV_CLOCK_REALTIME)
    return UV_EINVAL;
  struct timespec now;
  if (clock_gettime(clock_id == UV_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC, &now) != 0)
    return gy_last_error();
  *ts = (uv_timespec64_t){now.tv_sec, (int32_t)now.tv_nsec};
  return 0;
}

int uv_gettimeofday(uv_timeval64_t *tv) {
  if (tv == NULL)
    return UV_EINVAL;
  uv_timespec64_t now;
  int error = uv_clock_gettime(UV_CLOCK_REALTIME, &now);
  if (error == 0)
    *tv = (uv_timeval64_t){now.tv_sec, now.tv_nsec / GY_NS_PER_US};
  return error;
}

void uv_sleep(unsigned int msec) {
  struct timespec left = gy_timespec_from_ns((uint64_t)msec * GY_NS_PER_MS);
  GY_RETRY(nanosleep(&left, &left));
}
