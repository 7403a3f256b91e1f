#include "probe/budget.h"

#include <time.h>

#include "record/recorder.h"

// A stack takes some 15 µs, so all of these together cost about 2% of a CPU.
static const struct {
  double burst, each_second;
} ALLOWANCES[PROBE_USE_COUNT] = {
    [PROBE_HANDLES] = {2000, 100},  [PROBE_JOBS] = {2000, 100},     [PROBE_FILES] = {1000, 50},
    [PROBE_TIMERS] = {1000, 100},   [PROBE_TASKS] = {500, 50},      [PROBE_PROMISES] = {2400, 150},
    [PROBE_SUSPECTS] = {6000, 600}, [PROBE_WORKERS] = {1000, 1000},
};

// Nor may a burst be spent so fast that it becomes a stall itself.
enum {
  WINDOW_MS = 20,
  MOST_IN_A_WINDOW = 300,
};

static _Thread_local struct {
  double spent, spent_in_window;
  long window_ms;
} accounts[PROBE_USE_COUNT];

static void refill(probe_use use) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  long now_ms = now.tv_sec * 1000 + now.tv_nsec / 1000000;
  long passed_ms = now_ms - accounts[use].window_ms;
  if (passed_ms < WINDOW_MS)
    return;
  accounts[use].spent = MAX(accounts[use].spent - passed_ms * ALLOWANCES[use].each_second / 1e3, 0);
  accounts[use].spent_in_window = 0;
  accounts[use].window_ms = now_ms;
}

// `explain` and `explore` need every stack, and the same ones in every run.
static bool is_unlimited(void) {
  return GY_IS_STEERED || gyre_record_wants_detail();
}

bool probe_spend(probe_use use, double cost) {
  if (is_unlimited())
    return true;
  refill(use);
  if (accounts[use].spent + cost > ALLOWANCES[use].burst ||
      accounts[use].spent_in_window + cost > MOST_IN_A_WINDOW)
    return false;
  accounts[use].spent += cost;
  accounts[use].spent_in_window += cost;
  return true;
}

bool probe_is_ample(probe_use use) {
  refill(use);
  return accounts[use].spent <= ALLOWANCES[use].burst / 2;
}

bool probe_is_spent(probe_use use) {
  refill(use);
  return accounts[use].spent > ALLOWANCES[use].burst * 0.98;
}
