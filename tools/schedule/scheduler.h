// Runs loops in an order that the plan chooses. docs/explore.md gives the rules.
//
// In the poll phase a loop takes one step at a time: a pool job takes effect, a result or a
// descriptor's event joins this turn's batch, the turn ends, or time passes until the next timer.
// Left alone, the oldest event goes first. A departure makes one event wait, lets time pass, cuts a
// read short or fails a call.
#ifndef GYRE_SCHEDULE_SCHEDULER_H
#define GYRE_SCHEDULE_SCHEDULER_H

#include "base/list.h"
#include "loop/hooks.h"
#include "pool/pool.h"
#include "schedule/agent.h"
#include "schedule/plan.h"
#include "schedule/text.h"

#define GY_NO_TEST "-"

enum {
  GY_TOUCHES_SIZE = 64
};

// One loop during one test, or outside any. Names and the budget start afresh in each. It is never
// changed or freed, so any thread may read it.
typedef struct gy_scope {
  const struct gy_scope *earlier;
  char test[GY_TEST_SIZE], loop[GY_NAME_SIZE];
  uint64_t seed;
  bool is_varied;  // if not, the loop runs as it would without the scheduler
  bool is_verbose; // every step is logged, and not only the departures
  bool is_real_time;
  _Atomic uint64_t *shared_delay_ns;
} gy_scope;

typedef struct gy_file_history gy_file_history;

// A thread whose loop is scheduled: a process's main thread, or a worker's.
typedef struct gy_actor {
  uv_loop_t *loop;
  const gy_scope *scope;
  bool has_parent; // that shares its test and its time
  bool runs_tests, is_paced;
  _Atomic int workers;
  struct gy_actor *owner; // that counts this one among its workers
  gy_file_history *files;
  gy_list candidates; // oldest first

  // These start afresh in each scope.
  struct {
    unsigned long steps;
    uint64_t injected_ns; // delay that has come out of the budget
    bool has_met_external;
    void *ordinals;
    char last_step[GY_NAME_SIZE];
    uint64_t last_step_ms, counted_at_ms;
    unsigned turns, readings; // of the clock, since either
  } so_far;

  // What the running callback is for.
  gy_site site;
  uint32_t origin;
  char cause[GY_NAME_SIZE];
} gy_actor;

// Null on any other thread.
extern _Thread_local gy_actor *gy_self;
// Null until the process has a loop.
extern const gy_clock_control *gy_virtual_clock;

static inline bool gy_is_varying(void) {
  return gy_self != NULL && gy_self->scope->is_varied;
}

// One poll phase.
typedef struct {
  uv_loop_t *loop;
  struct epoll_event *batch;
  int count;
  bool may_wait, has_step, is_woken, has_wake_event, has_blocked_job;
  enum {
    GY_UNKNOWN,
    GY_NO,
    GY_YES
  } waits_for_external;
} gy_poll;

typedef struct gy_candidate gy_candidate;

// A kind of event that can be held back. tools/explore/variations.js has the other half of each,
// and of the variations that choose a value on the spot.
typedef struct {
  const char *name;
  // Optional. Offers the steps that have become possible, and withdraws those that no longer are.
  void (*refresh)(gy_poll *phase);
  void (*take)(gy_poll *phase, gy_candidate *step);
} gy_variation;

// Defines one, and adds it to the table that the linker gathers, in the order of the files' names.
#define GY_VARIATION(name, ...)                                                                    \
  static const gy_variation name##_variation = {#name, __VA_ARGS__};                               \
  static const gy_variation *const name##_entry                                                    \
      __attribute__((used, retain, section("gy_variations"))) = &name##_variation

enum {
  GY_HOLD_EARLY = -1, // a job takes effect before the call that queued it returns
  GY_HOLD_LONGEST = 1000000000,
};

// A step that could be taken now.
struct gy_candidate {
  // Its variation sets these.
  const gy_variation *variation;
  char event[GY_NAME_SIZE];
  const char *kind, *cause, *touches;
  uint32_t origin;
  bool is_harness; // so it is left in its natural place
  bool can_be_early;
  bool is_due_this_turn; // it may change places within the batch, but not wait for another
  void *subject;

  gy_list link;
  long hold, waited; // in steps
  uint64_t due_ns;   // when the hold ends at the latest
  bool was_passed_over;
  uint32_t priority;
};

// actor.c
void gy_actor_open_main(uv_loop_t *loop);
// Makes this thread an actor, in a scope that it shares with its parent.
void gy_actor_open(const gy_birth *birth, gy_file_history *files);
void gy_actor_close(void);
void gy_actor_begin_test(const char *test);
void gy_actor_end_test(void);
// Whether this thread is an actor, and `loop` the one whose order is chosen.
bool gy_actor_owns(uv_loop_t *loop);

// family.c: children and workers.
void gy_family_watch_forks(void);
void gy_family_before_spawn(uv_handle_t *process);
// Whether another process or thread that shares the test and its time may be alive.
bool gy_has_company(void);

// names.c
typedef struct {
  gy_site site;
  uint32_t origin; // in the record, if there is one
  bool is_from_test, is_broken, was_cut_short;
  const gy_scope *named_in;
  char name[GY_NAME_SIZE];
  unsigned events, reads, writes;
} gy_handle_note;

// That of the running code or, if its stack tells nothing, that of its callback.
gy_site gy_present_site(void);
// KIND@FILE#FUNCTION:N~M, for the scope's Nth such thing from that function, and Mth from that
// file.
void gy_name_next(char name[GY_NAME_SIZE], const char *kind, const gy_site *site);
// A plan knows an event by one count or the other, since an edit seldom changes both.
void gy_name_by_function(char key[GY_NAME_SIZE], const char *name);
void gy_name_by_file(char key[GY_NAME_SIZE], const char *name);
void gy_names_forget(void);
void gy_names_handle_opened(uv_handle_t *handle);
void gy_names_handle_closed(uv_handle_t *handle);
void gy_names_before_call(const gy_call *call);
// Null for a handle that has no events of its own, or if this thread is no actor.
gy_handle_note *gy_note_of(const uv_handle_t *handle);
// Whether it is a test runner's or a module loader's, and no business of the tests.
bool gy_is_runners(const uv_handle_t *handle);

// log.c: for any thread. tools/explore/log.js reads it.
typedef struct {
  const char *variation, *event;
  const char *kind;    // such as stat or tcp
  const char *hint;    // a value that is worth trying
  const char *cause;   // the event in whose callback it was started
  const char *touches; // files
  long waited;
  bool has_rival;
  uint32_t origin;
} gy_step;

void gy_log_open(void);
void gy_log(const gy_scope *scope, const char *type, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void gy_log_step(const gy_scope *scope, gy_step step);
void gy_log_departure(const gy_scope *scope, const char *variation, const char *event,
                      const char *value_format, ...) __attribute__((format(printf, 4, 5)));
// A line for the file of test results, which all processes share.
void gy_log_note(const char *json);

// choice.c
typedef struct {
  const char *planned; // null if the departure is to be drawn
  uint64_t bits;
} gy_choice;

// Whether the run departs here, by plan or by chance. Any thread may ask, and as often as it likes.
bool gy_choose(const gy_scope *scope, const char *variation, const char *event, gy_choice *choice);
long gy_draw_below(gy_choice *choice, long limit);
// The planned delay or a drawn one, within what is left of the budget.
long gy_choose_delay_ms(gy_choice *choice);
void gy_choose_hold(gy_candidate *candidate);
void gy_choice_begin_scope(void);
bool gy_chooses_by_priority(void);
// The step to take, or null to end the turn or let time pass, which `may_pass` allows.
gy_candidate *gy_choose_step(bool may_pass);

// steps.c
int gy_steps_poll(uv_loop_t *loop, struct epoll_event *events, bool may_wait);
// Refreshes every variation.
void gy_steps_look(gy_poll *phase);
// Has the loop collect the results that are ready. All of a turn's come at one place in its batch.
void gy_steps_add_wake_event(gy_poll *phase);
// Makes a step possible.
void gy_steps_offer(gy_candidate *candidate);
void gy_steps_log(const gy_candidate *step);

// jobs.c
typedef struct {
  const gy_scope *scope;
  char name[GY_NAME_SIZE], touches[GY_TOUCHES_SIZE];
  gy_site site;
  uint32_t origin;
  unsigned calls; // to the file system, so far
} gy_job_note;

void gy_schedule_job(gy_job *job, gy_job_step step);
bool gy_schedule_keep_result(gy_job *job);
void gy_schedule_release_pool(void);
// Lets this actor's jobs run and return as they will.
void gy_jobs_release(void);
// Tells the pool's threads whether the loop is in its poll phase.
void gy_jobs_set_polling(bool is_polling);
// For when the program sleeps in a callback: the jobs that are not held back take effect.
void gy_jobs_run_meanwhile(void);
void gy_jobs_before_result(uv_req_t *req);
// On a pool's thread, the scheduled job that it is running; else null.
gy_job_note *gy_running_job(void);
// Makes that job wait before its next call, until the step of that name is taken.
void gy_pause_running_job(const char *event);
// That of this actor, or of the one whose job this thread is running; null if there is none.
gy_file_history *gy_file_history_here(void);

// descriptors.c
// Offers a step for each event and withdraws those that are gone.
void gy_descriptors_refresh(gy_poll *phase, const struct epoll_event *events, int count);
void gy_descriptors_end_turn(void);
bool gy_descriptors_is_held(int fd);
void gy_descriptors_free(void);

// streams.c
ssize_t gy_streams_before_read(uv_stream_t *stream, size_t size);
ssize_t gy_streams_before_write(uv_stream_t *stream, size_t size);

// file_calls.c: for any thread.
int gy_file_calls_before(uv_fs_t *req);
void gy_file_calls_within(void);
void gy_file_calls_after(uv_fs_t *req);

// faults.c: each returns 0, or the error that the call is to give.
int gy_fault_at_attempt(gy_attempt attempt, uv_handle_t *handle);
int gy_fault_at_file_call(const uv_fs_t *req);
int gy_fault_at_transfer(uv_stream_t *stream, const char *event, bool is_write);

// file_times.c
// Stamps from that real time of day on will be translated, by this thread's clock.
gy_file_history *gy_file_history_new(int64_t since_ns);
int64_t gy_file_history_since_ns(const gy_file_history *history);
// Call it whenever this actor's clock has moved, stopped or resumed.
void gy_file_times_note_present(void);
// These two are for any thread. The first waits, for a few milliseconds at most, until a file
// would be stamped with the present time.
void gy_file_times_await_tick(void);
void gy_file_times_after_call(uv_fs_t *req);

// harmless.c
void gy_make_harmless(void);

// external.c
// Whether the loop waits for anything that another thread, process or machine decides.
bool gy_waits_for_external(uv_loop_t *loop);
// Gives each new child a moment to end or block, so that quick ones behave alike in every run.
void gy_let_children_settle(uv_loop_t *loop);
// Waits until those sleep that may be working for the loop with no handle to show it: an engine's
// threads, as when it compiles WebAssembly, and a test runner's processes.
void gy_let_helpers_settle(uv_loop_t *loop, long limit_ms);
bool gy_is_listener(const uv_handle_t *handle);
bool gy_thread_is_working(pid_t thread);

static inline uv_handle_t *gy_handle_at(gy_list *link) {
  return GY_OWNER(link, uv_handle_t, handle_queue);
}

// time.c
// -1 if there is no timer.
long gy_time_until_timer_ms(void);
long gy_time_budget_left_ms(void);
void gy_time_spend(uint64_t duration_ns);
// Moves the clock on: at once if waits are skipped, and else by really waiting.
void gy_time_pass(uint64_t duration_ns);
// The same, for time that has already been waited.
void gy_time_count_wait(uint64_t duration_ns);
void gy_time_begin_scope(void);
void gy_time_set_paced(bool is_paced);
// Has the clock keep pace with the real one if, and only if, anybody shares it.
void gy_time_reconsider_pace(void);
void gy_time_note_step(const char *event);
void gy_time_update(uv_loop_t *loop, bool is_asked_for);
// A place at which the thread may stop for a while, and others go on.
void gy_time_offer_pause(const char *kind, const char *event, const char *touches);
void gy_time_after_contact(uv_handle_t *handle);

static inline uint64_t gy_real_ns(void) {
  return gy_virtual_clock->real_ns(CLOCK_MONOTONIC);
}

#endif
