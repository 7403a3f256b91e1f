// Decides where a run departs, and picks each next step.
//
// A plan lists departures, or gives the odds of one at each chance. The draw then depends only on
// the seed and the event's name, so any thread can make it. Or it asks for random priorities: PCT
// (Burckhardt et al., 2010), with chains of events for threads. The first event that a step gives
// rise to inherits its priority, and a few steps lower that of their chain.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/clock.h"
#include "schedule/scheduler.h"

enum {
  LOWERED = 1 << 16, // priorities below this are for chains that have been lowered
  MOST_STEPS_DRAWN = 4,
};

static _Thread_local struct {
  unsigned steps, changes; // no steps unless the plan asks for priorities
  gy_choice random;
  uint32_t inherited; // for the next new event; 0 if none
  uint32_t passing;   // that of ending the turn, or letting time pass
} priorities;

// SplitMix64.
long gy_draw_below(gy_choice *choice, long limit) {
  uint64_t bits = choice->bits += 0x9E3779B97F4A7C15u;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
  return (long)((bits ^ bits >> 31) % (uint64_t)MAX(limit, 1));
}

bool gy_choose(const gy_scope *scope, const char *variation, const char *event, gy_choice *choice) {
  char key[GY_NAME_SIZE];
  gy_name_by_function(key, event);
  choice->planned = gy_plan_find("depart %s %s %s %s", scope->test, scope->loop, variation, key);
  if (choice->planned == NULL && gy_plan.may_have_changed) {
    gy_name_by_file(key, event);
    choice->planned = gy_plan_find("alias %s %s %s %s", scope->test, scope->loop, variation, key);
  }
  if (choice->planned != NULL)
    return true;
  const char *odds = gy_plan_find("odds %s %s", scope->test, variation);
  choice->bits = gy_hash_text(gy_hash_text(scope->seed, variation), event);
  return odds != NULL && gy_draw_below(choice, strtol(odds, NULL, 10)) == 0;
}

// Half reach the next timer, if that is in range. The others are as often short as long.
static long draw_delay_ms(gy_choice *choice, long most_ms) {
  long timer_ms = gy_time_until_timer_ms();
  if (timer_ms > 0 && timer_ms < most_ms && gy_draw_below(choice, 2) == 0)
    return timer_ms + 1;
  long scale_ms = most_ms >> (2 * gy_draw_below(choice, 4));
  return 1 + gy_draw_below(choice, scale_ms);
}

long gy_choose_delay_ms(gy_choice *choice) {
  long left_ms = gy_time_budget_left_ms();
  long delay_ms =
      choice->planned != NULL ? strtol(choice->planned, NULL, 10) : draw_delay_ms(choice, left_ms);
  return gy_plan.is_version_1 ? delay_ms : MIN(delay_ms, left_ms);
}

static void draw_hold(gy_choice *choice, const gy_candidate *candidate, char *text, size_t size) {
  long kind = gy_draw_below(choice, 8);
  if (kind == 0 && candidate->can_be_early)
    gy_format(text, size, "early");
  else if (kind < 3)
    gy_format(text, size, "%ld", 1 + gy_draw_below(choice, MOST_STEPS_DRAWN));
  else
    gy_format(text, size, "%ldms", draw_delay_ms(choice, gy_time_budget_left_ms()));
}

// As a schedule writes it: a number of steps or of milliseconds, "early" or "longest".
static void set_hold(gy_candidate *candidate, const char *text) {
  char *unit;
  long amount = strtol(text, &unit, 10);
  candidate->hold = *unit == '\0' ? amount : GY_HOLD_LONGEST;
  if (strcmp(unit, "early") == 0)
    candidate->hold = GY_HOLD_EARLY;
  if (strcmp(unit, "ms") == 0)
    candidate->due_ns = gy_now_ns() + (uint64_t)amount * GY_NS_PER_MS;
}

static uint32_t draw_priority(void) {
  return (uint32_t)gy_draw_below(&priorities.random, INT32_MAX) | LOWERED;
}

void gy_choose_hold(gy_candidate *candidate) {
  candidate->hold = 0;
  candidate->due_ns = UINT64_MAX;
  candidate->priority = priorities.inherited != 0 ? priorities.inherited : draw_priority();
  priorities.inherited = 0;
  const char *variation = candidate->variation->name;
  gy_choice choice;
  if (candidate->is_harness && !gy_plan.is_version_1) {
    candidate->priority = UINT32_MAX;
  } else if (gy_choose(gy_self->scope, variation, candidate->event, &choice)) {
    char drawn[32];
    if (choice.planned == NULL)
      draw_hold(&choice, candidate, drawn, sizeof drawn);
    const char *hold = choice.planned != NULL ? choice.planned : drawn;
    set_hold(candidate, hold);
    gy_log_departure(gy_self->scope, variation, candidate->event, "%s", hold);
  }
}

void gy_choice_begin_scope(void) {
  memset(&priorities, 0, sizeof priorities);
  priorities.random.bits = gy_self->scope->seed;
  const char *text = gy_plan_find("priorities %s", gy_self->scope->test);
  char *rest;
  if (text != NULL) {
    priorities.steps = strtoul(text, &rest, 10);
    priorities.changes = strtoul(rest, NULL, 10);
  }
}

bool gy_chooses_by_priority(void) {
  return priorities.steps != 0;
}

static gy_candidate *by_priority(bool may_pass) {
  gy_candidate *best = NULL;
  GY_LIST_EACH(link, &gy_self->candidates) {
    gy_candidate *candidate = GY_OWNER(link, gy_candidate, link);
    if (best == NULL || candidate->priority > best->priority)
      best = candidate;
  }
  if (priorities.passing == 0)
    priorities.passing = draw_priority();
  if (best == NULL || (may_pass && priorities.passing > best->priority)) {
    priorities.passing = 0;
    return NULL;
  }
  if (gy_draw_below(&priorities.random, priorities.steps) < priorities.changes)
    priorities.inherited = 1 + gy_draw_below(&priorities.random, LOWERED - 1);
  else if (!best->is_harness)
    priorities.inherited = best->priority;
  return best;
}

static bool is_due_sooner(const gy_candidate *a, const gy_candidate *b) {
  return a->due_ns != b->due_ns ? a->due_ns < b->due_ns : a->hold - a->waited < b->hold - b->waited;
}

static gy_candidate *by_departures(bool may_pass) {
  gy_candidate *nearest = NULL;
  uint64_t now_ns = gy_virtual_clock->peek_ns(CLOCK_MONOTONIC);
  GY_LIST_EACH(link, &gy_self->candidates) {
    gy_candidate *candidate = GY_OWNER(link, gy_candidate, link);
    if (candidate->waited >= candidate->hold || now_ns >= candidate->due_ns)
      return candidate;
    if (nearest == NULL || is_due_sooner(candidate, nearest))
      nearest = candidate;
  }
  // With nothing else left to happen, a hold is cut short.
  return may_pass ? NULL : nearest;
}

static gy_candidate *due_this_turn(void) {
  GY_LIST_EACH(link, &gy_self->candidates) {
    gy_candidate *candidate = GY_OWNER(link, gy_candidate, link);
    if (candidate->is_due_this_turn)
      return candidate;
  }
  return NULL;
}

gy_candidate *gy_choose_step(bool may_pass) {
  gy_candidate *step = gy_chooses_by_priority() ? by_priority(may_pass) : by_departures(may_pass);
  return step != NULL ? step : due_this_turn();
}
