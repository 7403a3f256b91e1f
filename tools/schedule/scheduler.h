// Runs the main thread's loop in an order that the plan chooses. docs/explore.md gives the rules.
//
// In the poll phase it takes one step at a time: a pool job takes effect, a result or a
// descriptor's event joins this turn's batch, the turn ends, or time passes until the next timer.
// Left alone, the oldest event goes first. A departure makes one event wait for a number of other
// steps.
#ifndef GYRE_SCHEDULE_SCHEDULER_H
#define GYRE_SCHEDULE_SCHEDULER_H

#include "base/list.h"
#include "loop/hooks.h"
#include "pool/pool.h"
#include "schedule/plan.h"
#include "schedule/virtual_clock.h"

// One poll phase.
typedef struct {
  uv_loop_t *loop;
  struct epoll_event *batch;
  int count;
  bool may_wait, is_woken, has_wake_event, has_blocked_job, waits_for_external;
} gy_poll;

typedef struct gy_candidate gy_candidate;

// One thing that a schedule varies. tools/explore/variations.js has the other half of each.
typedef struct {
  const char *name;
  // Optional. Offers the steps that have become possible, and withdraws those that no longer are.
  void (*refresh)(gy_poll *phase);
  // Null for a variation that offers delays, not steps.
  void (*take)(gy_poll *phase, gy_candidate *step);
} gy_variation;

// Defines one, and adds it to the table that the linker gathers, in the order of the files' names.
#define GY_VARIATION(name, ...)                                                                    \
  static const gy_variation name##_variation = {#name, __VA_ARGS__};                               \
  static const gy_variation *const name##_entry                                                    \
      __attribute__((used, retain, section("gy_variations"))) = &name##_variation

// A step that could be taken now.
struct gy_candidate {
  gy_list link;
  const gy_variation *variation;
  char id[GY_ID_SIZE];
  const char *label;
  uint32_t origin;
  long hold, waited; // in steps
  bool was_passed_over;
  bool is_due_this_turn; // it may change places within the batch, but not wait for another
  uint32_t priority;
  void *subject;
};

typedef struct {
  gy_plan plan;
  uv_loop_t *loop;
  gy_list candidates; // oldest first
  unsigned long steps;
  uint64_t injected_ns; // delay that has come out of the budget
} gy_scheduler_state;

extern gy_scheduler_state gy_scheduler;

// scheduler.c
// Whether this is the main thread, and `loop` the one whose order is chosen.
bool gy_schedule_controls(uv_loop_t *loop);

// steps.c
int gy_steps_poll(uv_loop_t *loop, struct epoll_event *events, bool may_wait);
// Refreshes every variation.
void gy_steps_look(gy_poll *phase);
// Has the loop collect the results that are ready. All of a turn's come at one place in its batch.
void gy_steps_add_wake_event(gy_poll *phase);
// Makes a step possible. Its variation, id, label, origin and subject must be set.
void gy_steps_offer(gy_candidate *candidate);
void gy_steps_log(const gy_candidate *step, bool could_wait);

// choice.c
// The step to take, or null to end the turn or let time pass, which `may_pass` allows.
gy_candidate *gy_choose_step(bool may_pass);
uint32_t gy_choose_priority(void);
// True once in `odds` times under random priorities, and otherwise never.
bool gy_choose_by_chance(unsigned odds);

// jobs.c
void gy_schedule_job(gy_job *job, gy_job_step step);
bool gy_schedule_keep_result(gy_job *job);
void gy_schedule_release_jobs(void);
// Tells the workers whether the loop is in its poll phase.
void gy_jobs_set_polling(bool is_polling);

// descriptors.c
// Offers a step for each event and withdraws those that are gone. Returns whether the loop was also
// woken, which is never held back.
bool gy_descriptors_refresh(uv_loop_t *loop, const struct epoll_event *events, int count);
void gy_descriptors_end_turn(void);
bool gy_descriptors_is_held(int fd);

// file_times.c: for any thread.
void gy_file_times_note_present(void);
// Waits, for a few milliseconds at most, until a file would be stamped with the present time.
void gy_file_times_await_tick(void);
void gy_file_times_before_call(uv_fs_t *req);
void gy_file_times_after_call(uv_fs_t *req);

// external.c
// Whether the loop waits for anything that another thread, process or machine decides.
bool gy_waits_for_external(uv_loop_t *loop);
// Gives each new child a moment to end or block, so that quick ones behave alike in every run.
void gy_let_children_settle(uv_loop_t *loop);
// Waits until the other threads sleep. An engine's, as when it compiles WebAssembly, hold no
// handle.
void gy_let_threads_settle(long limit_ms);
bool gy_is_listener(const uv_handle_t *handle);
bool gy_has_children(uv_loop_t *loop);
bool gy_thread_is_working(pid_t thread);

static inline uv_handle_t *gy_handle_at(gy_list *link) {
  return GY_OWNER(link, uv_handle_t, handle_queue);
}

// time.c
// -1 if there is no timer.
long gy_time_until_timer_ms(const uv_loop_t *loop);
bool gy_time_is_in_budget(long delay_ms);
void gy_time_pass(uint64_t duration_ns, bool is_injected);
// A child lives in real time, so when it is heard from, as much must have passed here.
void gy_time_note_spawn(uv_loop_t *loop);
void gy_time_catch_up_with_children(uv_loop_t *loop);
void gy_time_update(uv_loop_t *loop, bool is_asked_for);

#endif
