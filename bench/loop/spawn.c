/* Starting a trivial program, one at a time, from a large parent. */
#include <sys/mman.h>

#include "bench.h"

enum {
  RESIDENT_BYTES = 500 << 20
};

static uint64_t started, exited;

static void start_child(uv_loop_t *loop);

static void on_child_closed(uv_handle_t *child) {
  if (!time_is_up)
    start_child(child->loop);
}

static void on_child_exit(uv_process_t *child, int64_t status, int signal) {
  CHECK(status == 0 && signal == 0 && ++exited == started);
  uv_close((uv_handle_t *)child, on_child_closed);
}

static void start_child(uv_loop_t *loop) {
  static uv_process_t child;
  char *args[] = {"/bin/true", NULL};
  char *env[] = {NULL}; /* Keeps LD_PRELOAD out of the child. */
  uv_process_options_t options = {
      .file = args[0], .args = args, .env = env, .exit_cb = on_child_exit};
  started++;
  CHECK(uv_spawn(loop, &child, &options) == 0);
}

result_t spawn_true(uv_loop_t *loop) {
  /* Small pages, so that the result does not depend on the host's huge page policy. */
  void *ballast =
      mmap(NULL, RESIDENT_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(ballast != MAP_FAILED);
  madvise(ballast, RESIDENT_BYTES, MADV_NOHUGEPAGE);
  memset(ballast, 1, RESIDENT_BYTES);

  measure_start_timed(loop);
  start_child(loop);
  run_loop(loop);
  CHECK(exited == started);
  return measure_stop(exited);
}
