// The recorder's interface. test/tools/trace reads what it writes.
#include <dlfcn.h>
#include <elf.h>
#include <glob.h>
#include <limits.h>
#include <linux/seccomp.h>
#include <sys/syscall.h>

#include "support.h"

#if TESTING_GYRE
static gyre_text stack_now(void) {
  return gyre_record_text("at here (/app.js:1:1)", SIZE_MAX);
}

static void hold_the_loop(uv_timer_t *timer) {
  gyre_task task = {GYRE_QUEUE_TICK, gyre_record_text("named tick", 5), stack_now(), 0};
  gyre_record_scheduled(&task);
  gyre_record_enter(&task);
  gyre_record_refill(GYRE_QUEUE_TICK);
  uv_sleep(20);
  gyre_record_refill(GYRE_QUEUE_TICK);
  CHECK(gyre_record_wants_sample());
  gyre_record_sample(stack_now());
  gyre_record_leave();
  gyre_record_late_timer(&task, 20000);
  gyre_record_timers(&task, 1);
}

static void forget(uv_fs_t *req) {
  uv_fs_req_cleanup(req);
}

static char start[2200000];

static void read_start_of_record(void) {
  glob_t files;
  CHECK_OK(glob("*.record", 0, NULL, &files));
  CHECK_EQ(read(open(files.gl_pathv[0], O_RDONLY), start, sizeof start), sizeof start);
  globfree(&files);
}

static void record_a_run(void) {
  CHECK(!gyre_is_recording());
  CHECK_EQ(gyre_record_start(&(gyre_record_options){.folder = "missing"}), UV_ENOENT);
  CHECK_OK(gyre_record_start(&(gyre_record_options){".", 0, 10000, 1}));
  CHECK_EQ(gyre_record_start(&(gyre_record_options){.folder = "."}), UV_EALREADY);
  gyre_record_engine(&(gyre_engine){stack_now, NULL});
  CHECK(gyre_record_wants_detail() && stack_now() == stack_now() && stack_now() != 0);
  uv_timer_t timer;
  uv_fs_t req;
  CHECK_OK(uv_timer_init(LOOP, &timer) || uv_timer_start(&timer, hold_the_loop, 1, 0));
  CHECK_OK(uv_fs_stat(LOOP, &req, "folder/file.txt", forget));
  run();
  CHECK(!gyre_record_wants_detail());
  finish();

  read_start_of_record();
  CHECK_STR(start, "GYREREC");
  CHECK(memmem(start, sizeof start, "\0named\0", 7) &&
        memmem(start, sizeof start, "\0stat file.txt\0", 15));
}

GYRE_TEST(a_program_can_record_itself) {
  record_a_run();
}

GYRE_TEST(a_program_can_record_itself_before_linux_5_14) {
  filter_system_call(SYS_madvise, SECCOMP_RET_ERRNO | EINVAL);
  record_a_run();
}

static void sleep_a_little(uv_timer_t *timer) {
  uv_sleep(2);
}

GYRE_TEST(a_callback_is_recorded_as_an_address_in_its_file) {
  uv_timer_t timer;
  CHECK_OK(gyre_record_start(&(gyre_record_options){".", 0, 1000, 1}));
  CHECK_OK(uv_timer_init(LOOP, &timer) || uv_timer_start(&timer, sleep_a_little, 0, 0));
  run();
  finish();

  Dl_info place;
  char path[PATH_MAX], expected[PATH_MAX + 32];
  CHECK(dladdr((void *)sleep_a_little, &place) != 0);
  CHECK_OK(uv_exepath(path, &(size_t){sizeof path}));
  bool is_relocated = ((const Elf64_Ehdr *)place.dli_fbase)->e_type == ET_DYN;
  size_t address = (size_t)sleep_a_little - (is_relocated ? (size_t)place.dli_fbase : 0);
  int length = snprintf(expected, sizeof expected, "@%zx %s", address, path);
  read_start_of_record();
  CHECK(memmem(start, sizeof start, expected, length + 1));
}
#endif
