// File requests among other threads, other users, sandboxes and virus scanners.
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/fanotify.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "support.h"

static uv_fs_t req;
static char bytes[8];

static void note_result(uv_fs_t *done) {
  note("fs:%s", outcome(done->result));
  uv_fs_req_cleanup(done);
}

static void start_read(int fd) {
  CHECK_OK(uv_fs_read(LOOP, &req, fd, &(uv_buf_t){bytes, sizeof bytes - 1}, 1, -1, note_result));
}

static int open_text(const char *text) {
  write_file("file", text);
  return open("file", O_RDONLY);
}

TEST(a_read_is_made_without_a_turn_of_the_loop) {
  int fd = open_text("early");
  start_read(fd);
  while (lseek(fd, 0, SEEK_CUR) == 0)
    uv_sleep(1);
  write_file("file", "later");
  run();
  CHECK_LOG("fs:5");
  CHECK_STR(bytes, "early");
  finish();
}

TEST(a_read_wakes_a_host_that_polls_the_loop) {
  uv_async_t keeper;
  CHECK_OK(uv_async_init(LOOP, &keeper, NULL));
  turn();
  struct pollfd backend = {uv_backend_fd(LOOP), POLLIN, 0};
  start_read(open_text("text"));
  CHECK_EQ(poll(&backend, 1, -1), 1);
  turn();
  CHECK_LOG("fs:4");
  finish();
}

static void allow_access(uv_poll_t *scanner, int status, int events) {
  struct fanotify_event_metadata event;
  int fd = -1;
  CHECK_OK(uv_fileno(HANDLE(scanner), &fd));
  CHECK_EQ(read(fd, &event, sizeof event), sizeof event);
  note("scanned");
  struct fanotify_response verdict = {event.fd, FAN_ALLOW};
  CHECK_EQ(write(fd, &verdict, sizeof verdict), sizeof verdict);
}

// The scanner runs on the same loop, so a read that held the loop would never end.
TEST(the_loop_turns_while_a_scanner_holds_a_read) {
  uv_poll_t scanner;
  write_file("file", "text");
  int group = fanotify_init(FAN_CLASS_CONTENT, O_RDONLY);
  if (group < 0 || fanotify_mark(group, FAN_MARK_ADD, FAN_ACCESS_PERM, AT_FDCWD, "file") != 0)
    SKIP("needs the right to use fanotify");
  CHECK_OK(uv_poll_init(LOOP, &scanner, group) ||
           uv_poll_start(&scanner, UV_READABLE, allow_access));
  start_read(open("file", O_RDONLY));
  run_until("fs:");
  CHECK_LOG("scanned fs:4");
  finish();
}

// setenv() on another thread frees the array, so any look at it can crash. Here every look does.
GYRE_TEST(the_environment_is_left_alone_after_the_first_loop_and_job) {
  int fd = open_text("text");
  start_read(fd);
  run();
  char **saved = environ;
  environ = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int i = 0; i < 100; i++) {
    finish();
    start_read(fd);
    run();
  }
  environ = saved;
  CHECK_EQ(strlen(take_log()), strlen("fs:4") + 100 * strlen(" fs:ok"));
  finish();
}

TEST(status_is_the_same_where_statx_is_refused) {
  int fd = open_text("text");
  CHECK_OK(symlink("file", "link") || uv_fs_stat(NULL, &req, "file", NULL));
  uv_stat_t expected = req.statbuf;
  expected.st_birthtim = expected.st_ctim;
  static const int refusals[] = {EPERM, EINVAL, EOPNOTSUPP, ENOSYS};
  for (size_t i = 0; i < COUNT_OF(refusals); i++) {
    pid_t child = fork();
    if (child == 0) {
      filter_system_call(SYS_statx, SECCOMP_RET_ERRNO | refusals[i]);
      CHECK_OK(uv_fs_stat(NULL, &req, "link", NULL) ||
               memcmp(&req.statbuf, &expected, sizeof expected) != 0);
      CHECK_OK(uv_fs_fstat(NULL, &req, fd, NULL) ||
               memcmp(&req.statbuf, &expected, sizeof expected) != 0);
      CHECK(uv_fs_lstat(NULL, &req, "link", NULL) == 0 && S_ISLNK(req.statbuf.st_mode));
      CHECK_EQ(uv_fs_stat(NULL, &req, "missing", NULL), UV_ENOENT);
      _exit(0);
    }
    CHECK_OK(await_exit(child));
  }
}

static void copy_without_the_right_to_set_modes(void) {
  write_file("private", "secret");
  write_file("public", "old");
  CHECK_OK(chmod("private", 0600) || chmod("public", 0666));
  filter_system_call(SYS_fchmod, SECCOMP_RET_ERRNO | EPERM);
  CHECK_EQ(uv_fs_copyfile(NULL, &req, "private", "public", 0, NULL), UV_EPERM);
  CHECK_EQ(uv_fs_copyfile(NULL, &req, "private", "new", 0, NULL), UV_EPERM);
  CHECK_EQ(access("new", F_OK), -1);
}

TEST(a_copy_that_cannot_be_made_private_is_not_made) {
  copy_without_the_right_to_set_modes();
  CHECK(access("public", F_OK) != 0 || strstr(read_file("public"), "secret") == NULL);
}

GYRE_TEST(a_copy_that_is_refused_so_keeps_the_old_contents) {
  copy_without_the_right_to_set_modes();
  CHECK_STR(read_file("public"), "old");
}
