#include "loop/hooks.h"

#include "os/clock.h"
#include "os/machine.h"

const gy_hook_table *gy_hooks;

uint64_t uv_hrtime(void) {
  GY_NOTIFY(hrtime_read);
  return gy_now_ns();
}

int uv_uptime(double *uptime) {
  int error = gy_uptime(uptime);
  if (error == 0)
    GY_NOTIFY(uptime_read, uptime);
  return error;
}
