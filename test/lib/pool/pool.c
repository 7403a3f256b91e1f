#include <stdatomic.h>

#include "support.h"

static uv_sem_t entered, gate;
static atomic_int inside;
static uv_work_t blockers[16];

static void block(uv_work_t *req) {
  char name[16];
  uv_thread_t self = uv_thread_self();
  CHECK_OK(uv_thread_getname(&self, name, sizeof name));
  CHECK_STR(name, "libuv-worker");
  inside++;
  uv_sem_post(&entered);
  uv_sem_wait(&gate);
}

// Queues `count` jobs that block, and waits until `running` have begun.
static void fill_pool(int count, int running) {
  CHECK_OK(uv_sem_init(&entered, 0) || uv_sem_init(&gate, 0));
  for (int i = 0; i < count; i++)
    CHECK_OK(uv_queue_work(LOOP, &blockers[i], block, NULL));
  for (int i = 0; i < running; i++)
    uv_sem_wait(&entered);
}

static void release_pool(void) {
  for (size_t i = 0; i < COUNT_OF(blockers); i++)
    uv_sem_post(&gate);
  run();
}

static void check_size(int size) {
  fill_pool(size + 2, size);
  uv_sleep(20);
  CHECK_EQ(inside, size);
  release_pool();
  CHECK_EQ(inside, size + 2);
  finish();
}

TEST(four_jobs_run_at_once) {
  CHECK_OK(unsetenv("UV_THREADPOOL_SIZE"));
  check_size(4);
}

TEST(the_size_is_read_at_first_use) {
  CHECK(LOOP != NULL);
  CHECK_OK(setenv("UV_THREADPOOL_SIZE", "7", true));
  check_size(7);
}

static void note_fs(uv_fs_t *req) {
  note("fs:%s", outcome(req->result));
  uv_fs_req_cleanup(req);
}

static void do_nothing(uv_work_t *req) {
}

static void note_work(uv_work_t *req, int status) {
  note("work:%s", outcome(status));
}

static void note_random(uv_random_t *req, int status, void *buf, size_t length) {
  note("random:%s", outcome(status));
}

static void note_addresses(uv_getaddrinfo_t *req, int status, struct addrinfo *addresses) {
  note("addresses:%s", outcome(status));
  uv_freeaddrinfo(addresses);
}

static void note_name(uv_getnameinfo_t *req, int status, const char *host, const char *service) {
  note("name:%s", status == 0 ? host : outcome(status));
}

static struct {
  uv_fs_t read;
  uv_work_t work;
  uv_getaddrinfo_t addresses;
  uv_random_t random;
  uv_getnameinfo_t name;
} each;

static void queue_one_of_each(void) {
  static char bytes[2][4];
  struct sockaddr_in address = loopback(1);
  write_file("file", "text");
  CHECK_OK(uv_queue_work(LOOP, &each.work, do_nothing, note_work));
  CHECK_OK(uv_fs_read(LOOP, &each.read, open("file", O_RDONLY), &(uv_buf_t){bytes[0], 4}, 1, 0,
                      note_fs));
  CHECK_OK(uv_random(LOOP, &each.random, bytes[1], 4, 0, note_random));
  CHECK_OK(uv_getaddrinfo(LOOP, &each.addresses, note_addresses, "127.0.0.1", "1", NULL));
  CHECK_OK(uv_getnameinfo(LOOP, &each.name, note_name, ADDRESS(&address), NI_NUMERICHOST));
}

TEST(one_thread_orders_all_kinds_of_work) {
  CHECK_OK(setenv("UV_THREADPOOL_SIZE", "1", true));
  fill_pool(1, 1);
  queue_one_of_each();
  release_pool();
  CHECK_LOG("work:ok fs:4 random:ok addresses:ok name:127.0.0.1");
  finish();
}

TEST(only_queued_requests_can_be_cancelled) {
  CHECK_OK(setenv("UV_THREADPOOL_SIZE", "2", true));
  fill_pool(2, 2);
  queue_one_of_each();
  void *requests[] = {&each.name, &each.addresses, &each.random, &each.read, &each.work};
  for (int i = 0; i < 5; i++)
    CHECK_OK(uv_cancel(requests[i]));
  CHECK_EQ(uv_cancel((uv_req_t *)&blockers[0]), UV_EBUSY);
  CHECK_EQ(uv_cancel(&(uv_req_t){.type = UV_WRITE}), UV_EINVAL);
  CHECK_EQ(uv_queue_work(LOOP, &(uv_work_t){0}, NULL, NULL), UV_EINVAL);
  release_pool();
  CHECK_LOG(
      "name:EAI_CANCELED addresses:EAI_CANCELED random:ECANCELED fs:ECANCELED work:ECANCELED");
  finish();
}

static void write_late(uv_work_t *req) {
  uv_sleep(20);
  write_file("late", "written");
}

TEST(exit_waits_for_queued_work) {
  pid_t child = fork();
  if (child == 0) {
    CHECK_OK(uv_queue_work(LOOP, &blockers[0], write_late, NULL));
    uv_library_shutdown();
    _exit(0);
  }
  CHECK_OK(await_exit(child));
  CHECK_STR(read_file("late"), "written");
}

enum {
  JOBS_PER_LOOP = 5000
};

static void count_work(uv_work_t *req) {
  ++*(int *)req->data;
}

static void requeue(uv_work_t *req, int status) {
  if (*(int *)req->data < JOBS_PER_LOOP / 10)
    CHECK_OK(uv_queue_work(req->loop, req, count_work, requeue));
}

static void run_many_jobs(void *unused) {
  uv_loop_t loop;
  uv_work_t jobs[10];
  int counts[10] = {0};
  CHECK_OK(uv_loop_init(&loop));
  for (int i = 0; i < 10; i++) {
    jobs[i].data = &counts[i];
    CHECK_OK(uv_queue_work(&loop, &jobs[i], count_work, requeue));
  }
  close_loop(&loop);
  for (int i = 0; i < 10; i++)
    CHECK_EQ(counts[i], JOBS_PER_LOOP / 10);
}

TEST(several_loops_share_the_pool) {
  uv_thread_t threads[3];
  for (int i = 0; i < 3; i++)
    CHECK_OK(uv_thread_create(&threads[i], run_many_jobs, NULL));
  for (int i = 0; i < 3; i++)
    CHECK_OK(uv_thread_join(&threads[i]));
}

TEST(random_bytes_differ) {
  char a[32] = {0}, b[32] = {0};
  CHECK_OK(uv_random(NULL, NULL, a, sizeof a, 0, NULL) ||
           uv_random(NULL, NULL, b, sizeof b, 0, NULL));
  CHECK(memcmp(a, b, sizeof a) != 0);
  CHECK_EQ(uv_random(NULL, NULL, a, 1, 1, NULL), UV_EINVAL);
  CHECK_EQ(uv_random(NULL, NULL, a, SIZE_MAX, 0, NULL), UV_E2BIG);
}

#if TESTING_GYRE
GYRE_TEST(files_pass_computation_and_other_work_does_not) {
  uv_fs_t req;
  uv_work_t file_work;
  CHECK_OK(unsetenv("UV_THREADPOOL_SIZE"));
  fill_pool(6, 4);
  CHECK_OK(uv_fs_stat(LOOP, &req, ".", note_fs));
  run_until("fs:ok");
  CHECK_OK(gyre_queue_file_work(LOOP, &file_work, do_nothing, note_work));
  run_until("work:ok");
  CHECK_EQ(inside, 4);
  release_pool();
  finish();
}
#endif

static pid_t allocating_process;

static void free_in_parent_only(void *block) {
  if (getpid() != allocating_process)
    _exit(1);
  free(block);
}

// Another thread may have held the allocator's lock at the fork.
TEST(a_fork_does_not_call_the_programs_allocator) {
  uv_work_t req;
  allocating_process = getpid();
  CHECK_OK(uv_replace_allocator(malloc, realloc, calloc, free_in_parent_only));
  CHECK_OK(uv_queue_work(LOOP, &req, do_nothing, NULL));
  run();
  pid_t child = fork();
  if (child == 0)
    _exit(0);
  CHECK_OK(await_exit(child));
  finish();
}

TEST(a_read_can_be_cancelled_while_files_hold_the_pool) {
  uv_fs_t holders[4], req;
  int ends[2];
  char bytes[COUNT_OF(holders) + 1];
  CHECK_OK(unsetenv("UV_THREADPOOL_SIZE") || pipe(ends));
  for (size_t i = 0; i < COUNT_OF(holders); i++)
    CHECK_OK(uv_fs_read(LOOP, &holders[i], ends[0], &(uv_buf_t){&bytes[i + 1], 1}, 1, -1, note_fs));
  write_file("file", "text");
  int fd = open("file", O_RDONLY);
  CHECK_OK(uv_fs_read(LOOP, &req, fd, &(uv_buf_t){bytes, 1}, 1, -1, note_fs));
  CHECK_OK(uv_cancel((uv_req_t *)&req));
  CHECK_EQ(write(ends[1], "abcd", 4), 4);
  run();
  CHECK_LOG("fs:ECANCELED fs:1 fs:1 fs:1 fs:1");
  CHECK_EQ(lseek(fd, 0, SEEK_CUR), 0);
  finish();
}
