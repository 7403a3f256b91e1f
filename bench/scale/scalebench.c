/* scalebench NAME COUNT: what a libuv implementation's work costs at a given size.
 * Prints lines of "FIGURE VALUE UNIT"; lower is better. */
#include <malloc.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>
#include <uv.h>

#include "../loop/util.h"

enum {
  SCALE_WATCHDOG_S = 300,
  SPREAD_MS = 32,
  PINGS = 20000,
  IDLE_MS = 500,
};

static uv_loop_t loop;
static size_t count, done;
static uint64_t rng;

static void *allocate(size_t size) {
  void *items = calloc(count, size);
  CHECK(items != NULL);
  return items;
}

static double ns_since(clockid_t clock, uint64_t start_ns) {
  return (double)(clock_ns(clock) - start_ns);
}

static uint64_t first_fired_ns;

static void on_timer(uv_timer_t *timer) {
  if (done++ == 0)
    first_fired_ns = clock_ns(CLOCK_MONOTONIC);
}

/* All the timers are overdue by the time that the loop runs. */
static void timers(void) {
  uv_timer_t *all = allocate(sizeof *all);
  for (size_t i = 0; i < count; i++)
    CHECK(uv_timer_init(&loop, &all[i]) == 0);
  uint64_t cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
  for (size_t i = 0; i < count; i++)
    CHECK(uv_timer_start(&all[i], on_timer, random_below(&rng, SPREAD_MS), 0) == 0);
  uv_sleep(SPREAD_MS);
  uint64_t run_ns = clock_ns(CLOCK_MONOTONIC);
  CHECK(uv_run(&loop, UV_RUN_DEFAULT) == 0 && done == count);
  printf("each %.1f ns\n", ns_since(CLOCK_PROCESS_CPUTIME_ID, cpu_ns) / (double)count);
  printf("first-callback %.3f ms\n", (double)(first_fired_ns - run_ns) / NS_PER_MS);
  free(all);
}

static void do_nothing(uv_work_t *job) {
}

static void after_job(uv_work_t *job, int status) {
  CHECK(status == 0);
  done++;
}

static void pool_jobs(void) {
  uv_work_t *jobs = allocate(sizeof *jobs);
  uint64_t start_ns = clock_ns(CLOCK_MONOTONIC);
  for (size_t i = 0; i < count; i++)
    CHECK(uv_queue_work(&loop, &jobs[i], do_nothing, after_job) == 0);
  CHECK(uv_run(&loop, UV_RUN_DEFAULT) == 0 && done == count);
  printf("each %.1f ns\n", ns_since(CLOCK_MONOTONIC, start_ns) / (double)count);
  free(jobs);
}

static void alloc_byte(uv_handle_t *handle, size_t size, uv_buf_t *buf) {
  static char storage[16];
  *buf = uv_buf_init(storage, sizeof storage);
}

static void on_ping(uv_stream_t *stream, ssize_t nread, const uv_buf_t *buf) {
  CHECK(nread >= 0);
  done += (size_t)nread;
}

static size_t heap_bytes(void) {
  struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

/* Both ends of each socket pair are handles of the loop. */
static void open_connections(uv_tcp_t *connections) {
  struct rlimit limit;
  CHECK(getrlimit(RLIMIT_NOFILE, &limit) == 0);
  limit.rlim_cur = limit.rlim_max;
  CHECK(setrlimit(RLIMIT_NOFILE, &limit) == 0);
  int fds[2];
  for (size_t i = 0; i < count; i++) {
    CHECK(i % 2 == 1 || socketpair(AF_UNIX, SOCK_STREAM, 0, fds) == 0);
    CHECK(uv_tcp_init(&loop, &connections[i]) == 0 &&
          uv_tcp_open(&connections[i], fds[i % 2]) == 0);
    CHECK(uv_read_start((uv_stream_t *)&connections[i], alloc_byte, on_ping) == 0);
  }
  uv_run(&loop, UV_RUN_NOWAIT);
}

static void stop_loop(uv_timer_t *timer) {
  uv_stop(timer->loop);
}

static void connections(void) {
  size_t bytes_before = heap_bytes();
  uv_tcp_t *all = allocate(sizeof *all);
  open_connections(all);
  double bytes_each = (double)(heap_bytes() - bytes_before) / (double)count;

  uv_buf_t ping = uv_buf_init("!", 1);
  uint64_t cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
  for (size_t sent = 1; sent <= PINGS; sent++) {
    CHECK(uv_try_write((uv_stream_t *)&all[0], &ping, 1) == 1);
    while (done < sent)
      uv_run(&loop, UV_RUN_ONCE);
  }
  printf("memory-each %.1f bytes\n", bytes_each);
  printf("ping %.1f ns\n", ns_since(CLOCK_PROCESS_CPUTIME_ID, cpu_ns) / PINGS);

  static uv_timer_t end;
  CHECK(uv_timer_init(&loop, &end) == 0 && uv_timer_start(&end, stop_loop, IDLE_MS, 0) == 0);
  cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
  uv_run(&loop, UV_RUN_DEFAULT);
  printf("idle-cpu %.3f ms/s\n", ns_since(CLOCK_PROCESS_CPUTIME_ID, cpu_ns) / (IDLE_MS * 1000));
}

static int64_t *lateness_ns;
static uint64_t due_ns;

static void on_due(uv_timer_t *timer);

static void start_next(uv_timer_t *timer) {
  uint64_t delay_ms = 1 + random_below(&rng, 4);
  due_ns = (uv_now(&loop) + delay_ms) * NS_PER_MS;
  CHECK(uv_timer_start(timer, on_due, delay_ms, 0) == 0);
}

static void on_due(uv_timer_t *timer) {
  lateness_ns[done++] = (int64_t)(uv_hrtime() - due_ns);
  if (done < count)
    start_next(timer);
}

static int compare_times(const void *a, const void *b) {
  return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

static void timer_lateness(void) {
  static uv_timer_t timer;
  lateness_ns = allocate(sizeof *lateness_ns);
  CHECK(uv_timer_init(&loop, &timer) == 0);
  start_next(&timer);
  CHECK(uv_run(&loop, UV_RUN_DEFAULT) == 0);
  qsort(lateness_ns, count, sizeof *lateness_ns, compare_times);
  int64_t median_ns = lateness_ns[count / 2], tail_ns = lateness_ns[count * 99 / 100];
  printf("p50 %.0f µs\np99 %.0f µs\n", (double)median_ns / 1000, (double)tail_ns / 1000);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } workloads[] = {{"timers", timers},
                   {"pool-jobs", pool_jobs},
                   {"connections", connections},
                   {"timer-lateness", timer_lateness}};
  alarm(SCALE_WATCHDOG_S);
  count = argc == 3 ? strtoul(argv[2], NULL, 10) : 0;
  for (size_t i = 0; count > 0 && i < COUNT_OF(workloads); i++) {
    if (strcmp(argv[1], workloads[i].name) == 0) {
      CHECK(uv_loop_init(&loop) == 0);
      workloads[i].run();
      return EXIT_SUCCESS;
    }
  }
  fputs("usage: scalebench timers | pool-jobs | connections | timer-lateness COUNT\n", stderr);
  return 2;
}
