#include "loop/hooks.h"

#include "os/clock.h"
#include "os/machine.h"

const gy_observer_hooks *gy_observer;
const gy_steering_hooks *gy_steering;
bool gy_keeps_libuv_rules;

uint64_t uv_hrtime(void) {
  GY_STEER(hrtime_read);
  return gy_now_ns();
}

int uv_uptime(double *uptime) {
  int error = gy_uptime(uptime);
  if (error == 0)
    GY_STEER(uptime_read, uptime);
  return error;
}
