/* loopbench: self-checking benchmarks for any implementation of the libuv ABI. */
#include <signal.h>
#include <unistd.h>

#include "bench.h"

static const struct workload {
  const char *name;
  workload_fn *run;
  const char *unit;
  enum {
    PER_WALL_SECOND,
    PER_CPU_SECOND
  } basis;
} workloads[] = {
    {"timers-churn", timers_churn, "restarts", PER_WALL_SECOND},
    {"timers-fire", timers_fire, "timers", PER_WALL_SECOND},
    {"spin", spin, "iterations", PER_WALL_SECOND},
    {"pool-throughput", pool_throughput, "jobs", PER_WALL_SECOND},
    {"pool-latency", pool_latency, "jobs", PER_WALL_SECOND},
    {"async-pingpong", async_pingpong, "roundtrips", PER_WALL_SECOND},
    {"fs-read", fs_read, "reads", PER_WALL_SECOND},
    {"fs-stat", fs_stat, "stats", PER_WALL_SECOND},
    {"fs-readfile", fs_readfile, "files", PER_WALL_SECOND},
    {"fs-under-load", fs_under_load, "stats", PER_WALL_SECOND},
    {"tcp-echo-1", tcp_echo_1, "echoes", PER_CPU_SECOND},
    {"tcp-echo-256", tcp_echo_256, "echoes", PER_CPU_SECOND},
    {"tcp-echo-256-try", tcp_echo_256_try, "echoes", PER_CPU_SECOND},
    {"tcp-bulk", tcp_bulk, "MiB", PER_CPU_SECOND},
    {"tcp-accept", tcp_accept, "connections", PER_CPU_SECOND},
    {"udp-echo", udp_echo, "echoes", PER_CPU_SECOND},
    {"spawn", spawn_true, "processes", PER_WALL_SECOND},
};

bool time_is_up;
static uint64_t wall_start, cpu_start;

void measure_start(void) {
  cpu_start = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
  wall_start = clock_ns(CLOCK_MONOTONIC);
}

static void on_deadline(uv_timer_t *timer) {
  time_is_up = true;
  uv_close((uv_handle_t *)timer, NULL);
}

void measure_start_timed(uv_loop_t *loop) {
  static uv_timer_t deadline;
  uv_update_time(loop);
  CHECK(uv_timer_init(loop, &deadline) == 0);
  CHECK(uv_timer_start(&deadline, on_deadline, RUN_MS, 0) == 0);
  measure_start();
}

result_t measure_stop(uint64_t ops) {
  return (result_t){.ops = (double)ops,
                    .wall_ns = clock_ns(CLOCK_MONOTONIC) - wall_start,
                    .cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID) - cpu_start};
}

void run_loop(uv_loop_t *loop) {
  CHECK(uv_run(loop, UV_RUN_DEFAULT) == 0);
}

static void run_workload(const struct workload *workload) {
  static uv_loop_t loop;

  alarm(WATCHDOG_S);
  signal(SIGPIPE, SIG_IGN);
  CHECK(uv_loop_init(&loop) == 0);
  result_t result = workload->run(&loop);
  CHECK(uv_loop_close(&loop) == 0);
  CHECK(result.ops > 0);

  uint64_t spent_ns = workload->basis == PER_CPU_SECOND ? result.cpu_ns : result.wall_ns;
  printf("%s %.1f %s/%s\n", workload->name, result.ops * 1e9 / (double)spent_ns, workload->unit,
         workload->basis == PER_CPU_SECOND ? "cpu-s" : "s");
}

int main(int argc, char **argv) {
  bool listing = argc == 2 && strcmp(argv[1], "--list") == 0;
  for (size_t i = 0; argc == 2 && i < COUNT_OF(workloads); i++) {
    if (listing) {
      puts(workloads[i].name);
    } else if (strcmp(argv[1], workloads[i].name) == 0) {
      run_workload(&workloads[i]);
      return EXIT_SUCCESS;
    }
  }
  if (!listing)
    fputs("usage: loopbench NAME | --list\n", stderr);
  return listing ? EXIT_SUCCESS : 2;
}
