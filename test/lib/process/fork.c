// What a program could tell from the way in which its children are started.
#include <sys/mman.h>
#include <sys/resource.h>

#include "support.h"

static void note_exit(uv_process_t *process, int64_t status, int signum) {
  note("exit:%d:%d", (int)status, signum);
}

static void run_child(char **args) {
  uv_process_t child;
  CHECK_OK(uv_spawn(LOOP, &child,
                    &(uv_process_options_t){.file = *args, .args = args, .exit_cb = note_exit}));
  run();
  finish();
}

#define RUN_SHELL(script) run_child((char *[]){"sh", "-c", script, NULL})

static void note_prepare(void) {
  note("prepare");
}

static void note_parent(void) {
  note("parent");
}

static void restrict_child(void) {
  note("child"); // in its own memory, where we never see it
  umask(077);
}

TEST(fork_handlers_run_from_when_they_are_registered) {
  umask(022);
  RUN_SHELL("exit $(umask)");
  CHECK_LOG("exit:22:0");
  CHECK_OK(pthread_atfork(note_prepare, note_parent, restrict_child));
  RUN_SHELL("exit $(umask)");
  CHECK_LOG("prepare parent exit:77:0");
}

static void leave_quietly(int signum) {
  _exit(9);
}

static void fault(void) {
  raise(SIGSEGV);
}

TEST(a_fork_handler_can_catch_its_own_fault) {
  signal(SIGSEGV, leave_quietly);
  CHECK_OK(pthread_atfork(NULL, NULL, fault));
  RUN_SHELL("true");
  CHECK_LOG("exit:9:0");
}

TEST(an_ignored_real_time_signal_stays_ignored) {
  signal(40, SIG_IGN);
  signal(41, leave_quietly);
  RUN_SHELL("kill -40 $$; kill -41 $$");
  CHECK_LOG("exit:0:41");
}

TEST(a_child_does_not_report_memory_that_its_parent_gave_back) {
  size_t peak_bytes = 256 << 20;
  struct rusage usage;
  CHECK_OK(munmap(mmap(NULL, peak_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0),
                  peak_bytes));
  RUN_SHELL("true");
  CHECK_OK(getrusage(RUSAGE_CHILDREN, &usage));
  CHECK((size_t)usage.ru_maxrss << 10 < peak_bytes / 2);
}
