#include "pool/nearby.h"

#include <assert.h>
#include <sched.h>
#include <sys/param.h>

#include "base/libc.h"
#include "os/clock.h"
#include "os/seccomp.h"

enum {
  // A program with few jobs is spared the thread.
  LONE_JOBS_WANTED = 32,
  // Yields may average this for each job. On a busy CPU some go to other processes, and take a
  // whole time slice, but those would have had that time anyway.
  ALLOWANCE_NS = 100 * GY_NS_PER_US,
  MAX_EXCESS_NS = 12 * GY_NS_PER_MS,
  PAUSE_NS = 400 * GY_NS_PER_MS,
};

void gy_nearby_init(gy_nearby *nearby) {
  cpu_set_t cpus;
  *nearby = (gy_nearby){0};
  nearby->has_one_cpu = sched_getaffinity(0, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) == 1;
}

bool gy_nearby_is_worthwhile(gy_nearby *nearby, bool is_lone) {
  // Several jobs at once are better off on other CPUs, if there are any.
  if (!is_lone && !nearby->has_one_cpu)
    nearby->lone_jobs = 0;
  else if (nearby->lone_jobs < LONE_JOBS_WANTED)
    nearby->lone_jobs++;
  if (nearby->lone_jobs < LONE_JOBS_WANTED || nearby->is_refused)
    return false;
  if (nearby->paused_until_ns != 0 && gy_now_ns() >= nearby->paused_until_ns)
    nearby->paused_until_ns = 0;
  return nearby->paused_until_ns == 0;
}

bool gy_nearby_is_allowed(gy_nearby *nearby) {
  // systemd's filters can kill for setting an affinity, and a real-time loop would starve the
  // thread.
  nearby->is_refused |= gy_has_own_seccomp_filter() || gy_scheduling_policy() != SCHED_OTHER;
  return !nearby->is_refused;
}

bool gy_nearby_place(gy_nearby *nearby, uv_thread_t thread, uv_thread_t regular) {
  int cpu = sched_getcpu();
  if (nearby->is_placed && cpu == nearby->cpu)
    return true;
  if (!gy_nearby_is_allowed(nearby))
    return false;
  // A program that keeps the pool off this CPU has its reasons.
  cpu_set_t cpus;
  bool is_placed = cpu >= 0 && cpu < CPU_SETSIZE &&
                   pthread_getaffinity_np(regular, sizeof cpus, &cpus) == 0 &&
                   CPU_ISSET(cpu, &cpus);
  if (is_placed) {
    CPU_ZERO(&cpus);
    CPU_SET(cpu, &cpus);
    is_placed = pthread_setaffinity_np(thread, sizeof cpus, &cpus) == 0;
  }
  // A batch thread does not preempt the loop as it wakes.
  if (is_placed && !nearby->is_placed)
    is_placed = pthread_setschedparam(thread, SCHED_BATCH, &(struct sched_param){0}) == 0;
  nearby->is_placed = is_placed;
  nearby->is_refused = !is_placed;
  nearby->cpu = cpu;
  return is_placed;
}

void gy_nearby_note_yield(gy_nearby *nearby, uint64_t from_ns, uint64_t to_ns, uint64_t jobs) {
  assert(to_ns >= from_ns);
  nearby->excess_ns += to_ns - from_ns;
  nearby->excess_ns -= MIN(nearby->excess_ns, jobs * ALLOWANCE_NS);
  if (nearby->excess_ns > MAX_EXCESS_NS) {
    nearby->excess_ns = 0;
    nearby->paused_until_ns = to_ns + PAUSE_NS;
  }
}
