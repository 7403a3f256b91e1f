// File requests that come one at a time, which libgyre runs on the loop's own CPU.
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "support.h"

enum {
  REQUESTS = 300
};

static void count_result(uv_fs_t *done) {
  CHECK_EQ(done->result, 0);
  --*(int *)done->data;
  uv_fs_req_cleanup(done);
}

static void note_result(uv_fs_t *done) {
  note("%s:%s", (const char *)done->data, done->result < 0 ? outcome(done->result) : "ok");
  uv_fs_req_cleanup(done);
}

static void stat_in_turn(void) {
  for (int left = REQUESTS; left > 0;) {
    uv_fs_t req = {.data = &left};
    CHECK_OK(uv_fs_stat(LOOP, &req, ".", count_result));
    run();
  }
}

static void keep_to_one_cpu(void) {
  cpu_set_t cpus;
  CPU_ZERO(&cpus);
  CPU_SET(sched_getcpu(), &cpus);
  CHECK_OK(sched_setaffinity(0, sizeof cpus, &cpus));
}

static void open_a_pipe_and_go_on(void) {
  uv_fs_t opening = {.data = "open"}, status = {.data = "stat"};
  uv_timer_t timer = {.data = "timer"};
  CHECK_OK(mkfifo("fifo", 0600) || uv_timer_init(LOOP, &timer));
  stat_in_turn();
  CHECK_OK(uv_fs_open(LOOP, &opening, "fifo", O_RDONLY, 0, note_result));
  CHECK_OK(uv_fs_stat(LOOP, &status, ".", note_result));
  run_until("stat");
  CHECK_OK(uv_timer_start(&timer, note_timer, 1, 0));
  run_until("timer");
  CHECK(open("fifo", O_WRONLY) >= 0);
  run();
  CHECK_LOG("stat:ok timer open:ok");
  finish();
}

TEST(one_that_blocks_holds_up_neither_the_loop_nor_the_next) {
  open_a_pipe_and_go_on();
}

TEST(one_that_blocks_holds_up_nothing_on_a_single_cpu) {
  keep_to_one_cpu();
  open_a_pipe_and_go_on();
}

TEST(one_is_made_while_the_loop_computes) {
  uv_fs_t req = {.data = "mkdir"};
  stat_in_turn();
  CHECK_OK(uv_fs_mkdir(LOOP, &req, "folder", 0700, note_result));
  while (access("folder", F_OK) != 0) {
  }
  run();
  CHECK_LOG("mkdir:ok");
  finish();
}

static void check_placement(uv_work_t *work) {
  cpu_set_t cpus;
  CHECK_OK(sched_getaffinity(0, sizeof cpus, &cpus));
  CHECK(CPU_EQUAL(&cpus, (cpu_set_t *)work->data));
  CHECK_EQ(syscall(SYS_sched_getscheduler, 0), SCHED_OTHER);
}

TEST(the_programs_own_work_keeps_its_cpus_and_policy) {
  cpu_set_t cpus;
  CHECK_OK(sched_getaffinity(0, sizeof cpus, &cpus));
  stat_in_turn();
  int left = 1;
  uv_fs_t req = {.data = &left};
  uv_work_t work = {.data = &cpus};
  CHECK_OK(uv_fs_stat(LOOP, &req, ".", count_result));
  CHECK_OK(uv_queue_work(LOOP, &work, check_placement, NULL));
  run();
  check_placement(&work);
  finish();
}

// As under systemd's SystemCallFilter=~@resources.
TEST(they_work_where_a_filter_kills_for_placing_a_thread) {
  filter_system_call(SYS_sched_setaffinity, SECCOMP_RET_KILL_PROCESS);
  filter_system_call(SYS_sched_setscheduler, SECCOMP_RET_KILL_PROCESS);
  stat_in_turn();
  finish();
}
