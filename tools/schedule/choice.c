// Picks the next step: by the plan's departures, or by random priorities.
//
// The second is PCT (Burckhardt et al., 2010), with chains of events for threads: the first event
// that a step gives rise to inherits its priority, and a few steps lower that of their chain.
#include "schedule/scheduler.h"

enum {
  LOWERED = 1 << 16 // priorities below this are for chains that have been lowered
};

static uint32_t inherited_priority; // for the next new event; 0 if none
static uint32_t passing_priority;   // that of ending the turn, or letting time pass

static bool is_random(void) {
  return gy_scheduler.plan.steps != 0;
}

// SplitMix64.
static uint32_t draw(void) {
  uint64_t bits = gy_scheduler.plan.seed += 0x9E3779B97F4A7C15u;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
  return (bits ^ bits >> 31) >> 32;
}

bool gy_choose_by_chance(unsigned odds) {
  return is_random() && draw() % MAX(odds, 1) == 0;
}

uint32_t gy_choose_priority(void) {
  uint32_t priority = inherited_priority != 0 ? inherited_priority : draw() | LOWERED;
  inherited_priority = 0;
  return priority;
}

static gy_candidate *by_priority(bool may_pass) {
  gy_candidate *best = NULL;
  GY_LIST_EACH(link, &gy_scheduler.candidates) {
    gy_candidate *candidate = GY_OWNER(link, gy_candidate, link);
    if (best == NULL || candidate->priority > best->priority)
      best = candidate;
  }
  if (passing_priority == 0)
    passing_priority = draw() | LOWERED;
  if (best == NULL || (may_pass && passing_priority > best->priority)) {
    passing_priority = 0;
    return NULL;
  }
  bool is_lowered = draw() % gy_scheduler.plan.steps < gy_scheduler.plan.priority_changes;
  inherited_priority = is_lowered ? 1 + draw() % (LOWERED - 1) : best->priority;
  return best;
}

static gy_candidate *by_departures(bool may_pass) {
  gy_candidate *nearest = NULL;
  GY_LIST_EACH(link, &gy_scheduler.candidates) {
    gy_candidate *candidate = GY_OWNER(link, gy_candidate, link);
    if (candidate->waited >= candidate->hold)
      return candidate;
    if (nearest == NULL || candidate->hold - candidate->waited < nearest->hold - nearest->waited)
      nearest = candidate;
  }
  // With nothing else left to happen, a hold is cut short.
  return may_pass ? NULL : nearest;
}

static gy_candidate *due_this_turn(void) {
  GY_LIST_EACH(link, &gy_scheduler.candidates) {
    gy_candidate *candidate = GY_OWNER(link, gy_candidate, link);
    if (candidate->is_due_this_turn)
      return candidate;
  }
  return NULL;
}

gy_candidate *gy_choose_step(bool may_pass) {
  gy_candidate *step = is_random() ? by_priority(may_pass) : by_departures(may_pass);
  return step != NULL ? step : due_this_turn();
}
