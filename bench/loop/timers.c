/* Timer workloads, each with a million timers. */
#include "bench.h"

enum {
  TIMERS = 1000000,
  IDLE_TIMEOUT_MS = 60000,
  RESTARTS_PER_ITERATION = 1000,
  SPREAD_MS = 32,     /* Timers meant to fire are due within this long. */
  SAMPLE_STRIDE = 997 /* timers-churn ends by firing every n-th timer. */
};

static uv_timer_t *timers;
static uint64_t rng, restarts;

/* The batch of timers now firing. */
static struct {
  uint64_t epoch, last_delay;
  const uv_timer_t *last;
  size_t pending;
} batch;

static void create_timers(uv_loop_t *loop) {
  timers = calloc(TIMERS, sizeof *timers);
  CHECK(timers != NULL);
  for (size_t i = 0; i < TIMERS; i++)
    CHECK(uv_timer_init(loop, &timers[i]) == 0);
}

static void destroy_timers(uv_loop_t *loop) {
  for (size_t i = 0; i < TIMERS; i++)
    uv_close((uv_handle_t *)&timers[i], NULL);
  run_loop(loop);
  free(timers);
}

/* Timers fire by due time, ties in start (here: address) order. The order being
 * strict also proves that none fires twice. */
static void on_fire(uv_timer_t *timer) {
  uint64_t delay = (uintptr_t)timer->data;
  if (batch.last == NULL || delay > batch.last_delay) {
    CHECK(uv_now(timer->loop) >= batch.epoch + delay);
    CHECK(clock_ns(CLOCK_MONOTONIC) / NS_PER_MS >= batch.epoch + delay);
  } else {
    CHECK(delay == batch.last_delay && timer > batch.last);
  }
  batch.last = timer;
  batch.last_delay = delay;
  CHECK(batch.pending-- > 0);
}

/* Starts every stride-th timer with a short random delay and waits for them all. */
static void fire_batch(uv_loop_t *loop, size_t stride) {
  uv_update_time(loop);
  batch.epoch = uv_now(loop);
  batch.last = NULL;
  for (size_t i = 0; i < TIMERS; i += stride) {
    uintptr_t delay = random_below(&rng, SPREAD_MS);
    timers[i].data = (void *)delay;
    CHECK(uv_timer_start(&timers[i], on_fire, delay, 0) == 0);
    batch.pending++;
  }
  while (batch.pending > 0)
    uv_run(loop, UV_RUN_ONCE);
}

result_t timers_fire(uv_loop_t *loop) {
  uint64_t fired = 0;
  create_timers(loop);

  uint64_t end = clock_ns(CLOCK_MONOTONIC) + RUN_MS * NS_PER_MS;
  measure_start();
  do {
    fire_batch(loop, 1);
    fired += TIMERS;
  } while (clock_ns(CLOCK_MONOTONIC) < end);
  result_t result = measure_stop(fired);

  destroy_timers(loop);
  return result;
}

static void on_idle_timeout(uv_timer_t *timer) {
  (void)timer;
  CHECK(!"an idle timeout fired early");
}

static void restart_some(uv_idle_t *idle) {
  uv_timer_t *timer = NULL;
  (void)idle;
  for (int i = 0; i < RESTARTS_PER_ITERATION; i++) {
    timer = &timers[random_below(&rng, TIMERS)];
    CHECK(uv_timer_start(timer, on_idle_timeout, IDLE_TIMEOUT_MS, 0) == 0);
  }
  CHECK(uv_timer_get_due_in(timer) == IDLE_TIMEOUT_MS);
  restarts += RESTARTS_PER_ITERATION;
}

/* The idle-timeout pattern: activity on a random connection pushes its timer back. */
result_t timers_churn(uv_loop_t *loop) {
  uv_idle_t idle;
  create_timers(loop);
  for (size_t i = 0; i < TIMERS; i++)
    CHECK(uv_timer_start(&timers[i], on_idle_timeout, IDLE_TIMEOUT_MS, 0) == 0);
  CHECK(uv_idle_init(loop, &idle) == 0);
  CHECK(uv_idle_start(&idle, restart_some) == 0);

  measure_start_timed(loop);
  while (!time_is_up)
    uv_run(loop, UV_RUN_ONCE);
  result_t result = measure_stop(restarts);

  uv_close((uv_handle_t *)&idle, NULL);
  for (size_t i = 0; i < TIMERS; i++)
    CHECK(uv_is_active((uv_handle_t *)&timers[i]));
  fire_batch(loop, SAMPLE_STRIDE);
  destroy_timers(loop);
  return result;
}
