// Runs the registered tests whose "AREA/FILE.c:NAME" contains one of the arguments, or all.
#include "harness.h"

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  TIME_LIMIT_S = 30,
  EXIT_SKIPPED = 77
};

typedef enum {
  PASSED,
  FAILED,
  SKIPPED,
  VERDICT_COUNT,
} verdict;

int test_argc;
char **test_argv;

static test *first_test;
static test **next_test = &first_test;

void test_register(test *entry) {
  *next_test = entry;
  next_test = &entry->next;
}

void test_fail(const char *file, int line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "%s:%d: ", file, line);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  _exit(1);
}

void test_skip(const char *reason) {
  fprintf(stderr, "%s\n", reason);
  _exit(EXIT_SKIPPED);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
  return remove(path);
}

static _Noreturn void run_in_child(const test *entry, const char *folder, int log_fd) {
  setpgid(0, 0);
  CHECK_OK(chdir(folder));
  int nothing = open("/dev/null", O_RDONLY);
  CHECK(dup2(nothing, 0) == 0 && dup2(log_fd, 1) == 1 && dup2(log_fd, 2) == 2);
  close(nothing);
  close(log_fd);
  entry->run();
  exit(0);
}

static void interrupt_wait(int signum) {
}

// Ends whatever the test left running, and returns its wait status.
static int await_child(pid_t pid, bool *timed_out) {
  CHECK_OK(sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt_wait}, NULL));
  alarm(TIME_LIMIT_S);
  *timed_out = waitid(P_PID, pid, &(siginfo_t){0}, WEXITED | WNOWAIT) != 0;
  alarm(0);
  signal(SIGALRM, SIG_DFL); // for the next test, which inherits it
  kill(-pid, SIGKILL);
  int status = 0;
  CHECK_EQ(waitpid(pid, &status, 0), pid);
  return status;
}

static void print_log(int log_fd) {
  char text[16384];
  ssize_t length = pread(log_fd, text, sizeof text, 0);
  if (length > 0)
    fwrite(text, 1, (size_t)length, stdout);
}

static verdict run_test(const test *entry, const char *title) {
  char folder[] = "/tmp/gyre-test-XXXXXX";
  CHECK(mkdtemp(folder) != NULL);
  int log_fd = memfd_create("log", MFD_CLOEXEC);
  CHECK(log_fd >= 0);
  fflush(stdout);
  pid_t pid = fork();
  CHECK(pid >= 0);
  if (pid == 0)
    run_in_child(entry, folder, log_fd);

  bool timed_out = false;
  int status = await_child(pid, &timed_out);
  verdict result = FAILED;
  if (status == 0) {
    result = PASSED;
  } else if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SKIPPED) {
    result = SKIPPED;
    printf("SKIP %s: ", title);
  } else {
    const char *signal_name = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "";
    printf("FAIL %s %s\n", title, timed_out ? "Timed out" : signal_name);
  }
  if (result != PASSED)
    print_log(log_fd);
  close(log_fd);
  nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
  return result;
}

static bool is_selected(const test *entry, const char *title) {
  if (entry->kind == TEST_CHILD_PROGRAM || (entry->kind == TEST_OF_IMPROVEMENT && !TESTING_GYRE))
    return false;
  for (int i = 1; i < test_argc; i++) {
    if (strstr(title, test_argv[i]) != NULL)
      return true;
  }
  return test_argc == 1;
}

static int run_child_program(const char *name) {
  for (const test *entry = first_test; entry != NULL; entry = entry->next) {
    if (entry->kind == TEST_CHILD_PROGRAM && strcmp(entry->name, name) == 0) {
      entry->run();
      return 0;
    }
  }
  fprintf(stderr, "no child program named %s\n", name);
  return 2;
}

int main(int argc, char **argv) {
  test_argc = argc;
  test_argv = argv;
  if (argc >= 3 && strcmp(argv[1], "--child") == 0)
    return run_child_program(argv[2]);

  // The loader would fall back on the system's older libuv without a word.
  CHECK_STR(uv_version_string(), TESTING_GYRE ? "1.52.1-gyre" : "1.52.1");

  int counts[VERDICT_COUNT] = {0};
  for (const test *entry = first_test; entry != NULL; entry = entry->next) {
    char title[256];
    const char *area = strstr(entry->file, "test/lib/");
    snprintf(title, sizeof title, "%s:%s", area ? area + strlen("test/lib/") : entry->file,
             entry->name);
    if (is_selected(entry, title))
      counts[run_test(entry, title)]++;
  }
  printf("%d passed, %d failed, %d skipped\n", counts[PASSED], counts[FAILED], counts[SKIPPED]);
  return counts[FAILED] > 0 || counts[PASSED] == 0;
}
