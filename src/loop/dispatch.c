#include "loop/dispatch.h"

const gy_hook_table *gy_hooks;

void gy_call_begin(gy_call *call) {
  GY_NOTIFY(before_call, call);
}

void gy_call_end(gy_call *call) {
  GY_NOTIFY(after_call, call);
}
