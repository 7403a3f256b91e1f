#include "loop/hooks.h"

#include "os/clock.h"

const gy_hook_table *gy_hooks;

uint64_t uv_hrtime(void) {
  GY_NOTIFY(hrtime_read);
  return gy_now_ns();
}
