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

static void run_workload(const struct workload *workload, bool verbose) {
  static uv_loop_t loop;

  alarm(WATCHDOG_S);
  signal(SIGPIPE, SIG_IGN);
  CHECK(uv_loop_init(&loop) == 0);
  result_t result = workload->run(&loop);
  CHECK(uv_loop_close(&loop) == 0);
  CHECK(result.ops > 0);

  double per_wall = result.ops * 1e9 / (double)result.wall_ns;
  double per_cpu = result.ops * 1e9 / (double)result.cpu_ns;
  if (workload->basis == PER_CPU_SECOND)
    printf("%s %.1f %s/cpu-s", workload->name, per_cpu, workload->unit);
  else
    printf("%s %.1f %s/s", workload->name, per_wall, workload->unit);
  if (verbose)
    printf(" wall=%.1f cpu=%.1f", per_wall, per_cpu);
  putchar('\n');
}

int main(int argc, char **argv) {
  if (argc == 2 && strcmp(argv[1], "--list") == 0) {
    for (size_t i = 0; i < COUNT_OF(workloads); i++)
      puts(workloads[i].name);
    return EXIT_SUCCESS;
  }

  bool verbose = argc == 3 && strcmp(argv[1], "-v") == 0;
  if (argc == 2 || verbose) {
    for (size_t i = 0; i < COUNT_OF(workloads); i++) {
      if (strcmp(argv[argc - 1], workloads[i].name) != 0)
        continue;
      run_workload(&workloads[i], verbose);
      return EXIT_SUCCESS;
    }
  }

  fputs("usage: loopbench [-v] NAME | --list\n"
        "  -v  also print the rate per wall-clock second and per CPU second\n",
        stderr);
  return 2;
}
