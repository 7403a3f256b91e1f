#include <uv.h>

#include "os/title.h"
#include "pool/workers.h"

__attribute__((destructor)) void uv_library_shutdown(void) {
  gy_workers_shutdown();
  gy_title_release();
}
