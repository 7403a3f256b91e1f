#include "probe/sites.h"

#include <stdio.h>
#include <string.h>

#include "probe/requests.h"
#include "record/recorder.h"

enum {
  USUAL_FRAMES = 24,
  SAMPLED_FRAMES = 64,
  MOST_FRAMES = 4096,
  LONG_COLLECTION_US = 1000,
  LASTING_TIMER_MS = 60000, // shorter ones end by themselves soon enough
};

static _Thread_local probe_walker *walker;
static _Thread_local bool wants_allocator;

static void read_site(gy_site *site) {
  probe_stack stack;
  memset(&stack, 0, offsetof(probe_stack, text));
  stack.limit = USUAL_FRAMES;
  stack.site = site;
  walker(&stack);
}

// It ends with a line that counts the frames for which there was no room.
static gyre_text present_stack(void) {
  probe_stack stack;
  memset(&stack, 0, offsetof(probe_stack, text));
  stack.limit = MOST_FRAMES;
  stack.reads_all = stack.is_for_steps = true;
  walker(&stack);
  probe_stack_release(&stack);
  if (stack.left_out > 0 && stack.length < sizeof stack.text - 32)
    stack.length += snprintf(stack.text + stack.length, 32, "%d more\n", stack.left_out);
  return stack.own + stack.packages > 0 ? gy_store_text(stack.text, stack.length) : 0;
}

void probe_set_walker(probe_walker *walk) {
  walker = walk;
  gy_schedule_read_sites_with(read_site);
  if (gy_this_recorder() != NULL)
    gy_this_recorder()->present_stack = present_stack;
}

static void walk_frames(probe_stack *stack, int limit, bool reads_all) {
  memset(stack, 0, offsetof(probe_stack, text));
  stack->limit = limit;
  stack->reads_all = reads_all;
  if (walker != NULL)
    walker(stack);
  probe_stack_release(stack);
}

void probe_walk(probe_stack *stack, int limit) {
  walk_frames(stack, limit, false);
}

static void walk_to_program(probe_stack *stack, int limit, bool reads_all) {
  walk_frames(stack, limit, reads_all);
  if (stack->own == 0 && stack->seen == limit && !stack->is_loading)
    walk_frames(stack, MOST_FRAMES, reads_all);
}

gyre_text probe_site(probe_use use, bool *is_own) {
  gy_recorder *recorder = gy_this_recorder();
  *is_own = false;
  if (recorder == NULL)
    return 0;
  if (!probe_spend(use, 1)) {
    recorder->state->flags |= use != PROBE_TASKS && use != PROBE_FILES ? GY_THREAD_IS_SAMPLED : 0;
    return 0;
  }
  probe_stack stack;
  walk_to_program(&stack, USUAL_FRAMES, false);
  *is_own = stack.top_is_own;
  // After a result, a package's next job is likely the same work, and its timer or socket is not.
  bool is_unrelated = recorder->context.is_of_result && stack.packages > 0 && use != PROBE_JOBS;
  gyre_text inherited = is_unrelated ? 0 : recorder->context.origin;
  inherited = inherited != 0 ? inherited : probe_last_site(recorder);
  if (stack.own == 0 && (inherited != 0 || stack.packages == 0))
    return inherited;
  return gy_store_text(stack.text, stack.length);
}

gyre_text probe_timer_site(double delay_ms, bool repeats) {
  bool is_own, lasts = repeats || delay_ms >= LASTING_TIMER_MS;
  gyre_text site = probe_site(repeats ? PROBE_HANDLES : PROBE_TIMERS, &is_own);
  if (is_own && !repeats)
    probe_note_deadline(delay_ms);
  if (site != 0 && lasts)
    gy_tally_made(gy_this_recorder(), GY_THING_TIMER, site);
  return site;
}

gyre_text probe_origin(void) {
  static const probe_use uses[] = {
      [GY_FOR_HANDLE] = PROBE_HANDLES, [GY_FOR_JOB] = PROBE_JOBS, [GY_FOR_FILE] = PROBE_FILES};
  bool is_own;
  return probe_site(uses[gy_this_recorder()->origin_use], &is_own);
}

gyre_text probe_detailed_site(void) {
  probe_stack stack;
  walk_to_program(&stack, USUAL_FRAMES, true);
  return stack.own + stack.packages > 0 && !stack.is_console
             ? gyre_record_text(stack.text, stack.length)
             : 0;
}

void probe_sample(void) {
  gy_recorder *recorder = gy_this_recorder();
  bool wants_sample = recorder != NULL && gy_record_wants_sample(recorder);
  if (!wants_sample && !wants_allocator)
    return;
  probe_stack stack;
  walk_to_program(&stack, SAMPLED_FRAMES, true);
  if (wants_allocator && stack.own > 0)
    gy_tally_made(recorder, GY_THING_MEMORY, gy_store_text(stack.text, stack.length));
  wants_allocator = false;
  if (wants_sample)
    gy_record_sample(
        recorder,
        (gy_event){.origin = gy_store_passing_text(stack.text, stack.length),
                   .sample = {.is_start_up = stack.is_loading && !probe_has_served(),
                              .last_site = stack.own == 0 ? probe_last_site(recorder) : 0}});
}

bool probe_collection(double start_us, double (*heap_bytes)(void)) {
  gy_recorder *recorder = gy_this_recorder();
  double duration_us = gy_record_now_us() - start_us;
  if (recorder == NULL || duration_us < LONG_COLLECTION_US)
    return false;
  gy_record_event(recorder, &(gy_event){start_us, duration_us, .type = GY_EVENT_COLLECTION,
                                        .collection.heap_mb = heap_bytes() / (1 << 20)});
  return wants_allocator = true;
}

void probe_crash(const char *error) {
  gy_recorder *recorder = gy_this_recorder();
  if (recorder != NULL)
    gy_record_finding(recorder,
                      &(gy_event){gy_record_now_us(), .name = gy_store_text(error, SIZE_MAX),
                                  .type = GY_EVENT_CRASH, .crash.route = recorder->context.route});
}

void probe_worker(uint32_t id) {
  gy_recorder *recorder = gy_this_recorder();
  bool is_own;
  if (recorder != NULL)
    gy_record_finding(recorder,
                      &(gy_event){gy_record_now_us(), .origin = probe_site(PROBE_WORKERS, &is_own),
                                  .type = GY_EVENT_CHILD, .child = {id, true}});
}

void probe_set_idle(bool is_idle) {
  gy_recorder *recorder = gy_this_recorder();
  if (recorder == NULL)
    return;
  // A worker that has not begun to turn is not busy by the record's reckoning, but is sampled.
  recorder->state->flags |= GY_THREAD_HAS_POLLED;
  (is_idle ? gy_stretch_end : gy_stretch_begin)(recorder, gy_record_now_us());
}
