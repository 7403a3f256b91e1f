// The timer wheel. Starting and stopping take constant time, and timers come out in exact order of
// deadline, then of starting.
//
// Level 0 has a slot for each of the next 128 ms, and each further level has slots 64 times as
// wide. A level thus spans two slots of the one above. That overlap lets a wide slot be spread over
// the level below a little at a time, before any timer in it is due.
#ifndef GYRE_LOOP_WHEEL_H
#define GYRE_LOOP_WHEEL_H

#include "base/list.h"
#include "uv.h"

enum {
  GY_WHEEL_LEVELS = 11, // enough for any 64-bit deadline
  GY_WHEEL_SLOTS = 128,
};

typedef unsigned __int128 gy_slot_set;

typedef struct {
  size_t count;
  uint64_t attention_ms; // nothing is due, or ready to be spread, before this
  uint64_t cursor_ms;    // no deadline is earlier, and every wide slot starts later
  uint64_t starts;
  gy_slot_set unsorted; // of level 0
  gy_slot_set occupied[GY_WHEEL_LEVELS];
  // Only the occupied slots have been initialised.
  struct {
    gy_list *trailer; // the timer that the next arrival is to be the prefetch hint of
    unsigned lead;    // how far it is from the end; 0 if there is no trailer
  } hints[GY_WHEEL_SLOTS];
  gy_list slots[GY_WHEEL_LEVELS * GY_WHEEL_SLOTS];
} gy_wheel;

void gy_wheel_init(gy_wheel *wheel, uint64_t now_ms);

// Deadlines must not be in the past.
void gy_wheel_add(gy_wheel *wheel, uv_timer_t *timer, uint64_t deadline_ms, uint64_t now_ms);
void gy_wheel_move(gy_wheel *wheel, uv_timer_t *timer, uint64_t deadline_ms, uint64_t now_ms);
void gy_wheel_remove(gy_wheel *wheel, uv_timer_t *timer);

// The first timer that is due, still in the wheel, or null.
uv_timer_t *gy_wheel_first_due(gy_wheel *wheel, uint64_t now_ms);

static inline bool gy_wheel_has_due(gy_wheel *wheel, uint64_t now_ms) {
  return now_ms >= wheel->attention_ms && gy_wheel_first_due(wheel, now_ms) != NULL;
}

// No deadline is earlier than this. It is exact unless many timers share a wide slot.
uint64_t gy_wheel_earliest_ms(const gy_wheel *wheel);

#endif
