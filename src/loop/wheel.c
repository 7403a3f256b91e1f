#include "loop/wheel.h"

#include <string.h>

#include "loop/handle.h"

enum {
  LEVEL_BITS = 6,
  SPREAD_BUDGET = 2048, // timers moved ahead of need at one time: about a tenth of a millisecond
  SCAN_BUDGET = 32,
  PREFETCH_LEAD = 12,
  // A timer's flag: its deadline was pushed back while it stayed in its slot. Idle timeouts are
  // restarted far more often than they fire, and this way a restart touches no other timer.
  POSTPONED = GY_HANDLE_FIRST_OWN_FLAG,
};

static uv_timer_t *timer_at(const gy_list *link) {
  return GY_OWNER(link, uv_timer_t, slot_link);
}

// Time in units of one slot of a level.
static uint64_t tick_of(uint64_t time_ms, unsigned level) {
  return time_ms >> (level * LEVEL_BITS);
}

static uint64_t start_of(uint64_t tick, unsigned level) {
  return tick << (level * LEVEL_BITS);
}

static unsigned slot_of(uint64_t tick, unsigned level) {
  return level * GY_WHEEL_SLOTS + tick % GY_WHEEL_SLOTS;
}

static gy_slot_set bit_of(uint64_t slot) {
  return (gy_slot_set)1 << slot % GY_WHEEL_SLOTS;
}

// When a slot needs attention: a narrow one is due, and a wide one fits into the level below.
static uint64_t ripe_ms(uint64_t tick, unsigned level) {
  return level == 0 ? tick : start_of(tick - 1, level);
}

// The tick of the first occupied slot of a level that has one.
static uint64_t first_tick(const gy_wheel *wheel, unsigned level) {
  assert(wheel->occupied[level] != 0);
  uint64_t base = tick_of(wheel->cursor_ms, level);
  unsigned shift = base % GY_WHEEL_SLOTS;
  gy_slot_set ahead = wheel->occupied[level];
  if (shift != 0)
    ahead = ahead >> shift | ahead << (GY_WHEEL_SLOTS - shift);
  uint64_t low = ahead;
  return base + (low != 0 ? __builtin_ctzll(low) : 64 + __builtin_ctzll(ahead >> 64));
}

void gy_wheel_init(gy_wheel *wheel, uint64_t now_ms) {
  memset(wheel, 0, offsetof(gy_wheel, hints));
  wheel->cursor_ms = now_ms;
  wheel->attention_ms = UINT64_MAX;
}

// Returns the list into which the caller must link the timer.
static gy_list *claim_slot(gy_wheel *wheel, uv_timer_t *timer, unsigned level) {
  uint64_t tick = tick_of(timer->timeout, level);
  // Outside this span the slot would stand for another time.
  assert(level < GY_WHEEL_LEVELS && tick - tick_of(wheel->cursor_ms, level) < GY_WHEEL_SLOTS);
  unsigned slot = slot_of(tick, level);
  if (!(wheel->occupied[level] & bit_of(slot))) {
    wheel->occupied[level] |= bit_of(slot);
    gy_list_init(&wheel->slots[slot]);
    if (level == 0) {
      wheel->hints[slot].lead = 0;
      wheel->unsorted &= ~bit_of(slot);
    }
    wheel->attention_ms = MIN(wheel->attention_ms, ripe_ms(tick, level));
  }
  if (level == 0 && timer->flags & POSTPONED)
    wheel->unsorted |= bit_of(slot);
  timer->wheel_slot = slot;
  return &wheel->slots[slot];
}

// Timers lie anywhere in memory, so walking a slot would miss the cache at every step.
static void leave_hint(gy_wheel *wheel, uv_timer_t *timer) {
  gy_list **trailer = &wheel->hints[timer->wheel_slot].trailer;
  unsigned *lead = &wheel->hints[timer->wheel_slot].lead;
  if (*lead == PREFETCH_LEAD) {
    timer_at(*trailer)->upcoming = timer;
    *trailer = (*trailer)->next;
  } else if ((*lead)++ == 0) {
    *trailer = &timer->slot_link;
  }
}

static void prefetch(const uv_timer_t *timer) {
  uintptr_t address = (uintptr_t)timer;
  __builtin_prefetch((void *)address);
  __builtin_prefetch((void *)(address + offsetof(uv_timer_t, flags)), 1);
  __builtin_prefetch((void *)(address + offsetof(uv_timer_t, start_order)), 1);
}

static void file(gy_wheel *wheel, uv_timer_t *timer) {
  assert(timer->timeout >= wheel->cursor_ms);
  unsigned level = 0;
  while (tick_of(timer->timeout, level) - tick_of(wheel->cursor_ms, level) >= GY_WHEEL_SLOTS)
    level++;
  gy_list_append(claim_slot(wheel, timer, level), &timer->slot_link);
  if (level == 0)
    leave_hint(wheel, timer);
}

static void unfile(gy_wheel *wheel, uv_timer_t *timer) {
  unsigned slot = timer->wheel_slot;
  assert(wheel->occupied[slot / GY_WHEEL_SLOTS] & bit_of(slot));
  gy_list *link = &timer->slot_link;
  if (slot < GY_WHEEL_SLOTS && wheel->hints[slot].lead != 0 && wheel->hints[slot].trailer == link)
    wheel->hints[slot].lead = 0;
  if (link->next == link->prev)
    wheel->occupied[slot / GY_WHEEL_SLOTS] &= ~bit_of(slot);
  gy_list_remove(link);
}

void gy_wheel_add(gy_wheel *wheel, uv_timer_t *timer, uint64_t deadline_ms, uint64_t now_ms) {
  assert(deadline_ms >= now_ms);
  if (now_ms < wheel->attention_ms)
    wheel->cursor_ms = now_ms;
  timer->timeout = deadline_ms;
  timer->start_order = wheel->starts++;
  timer->flags &= ~POSTPONED;
  wheel->count++;
  file(wheel, timer);
}

void gy_wheel_remove(gy_wheel *wheel, uv_timer_t *timer) {
  assert(wheel->count > 0);
  unfile(wheel, timer);
  if (--wheel->count == 0)
    wheel->attention_ms = UINT64_MAX;
}

void gy_wheel_move(gy_wheel *wheel, uv_timer_t *timer, uint64_t deadline_ms, uint64_t now_ms) {
  if (timer->wheel_slot >= GY_WHEEL_SLOTS && deadline_ms >= timer->timeout) {
    timer->timeout = deadline_ms;
    timer->start_order = wheel->starts++;
    timer->flags |= POSTPONED;
  } else {
    gy_wheel_remove(wheel, timer);
    gy_wheel_add(wheel, timer, deadline_ms, now_ms);
  }
}

// Moves up to `budget` timers out of a ripe, wide slot. Among equal deadlines, a timer on a higher
// level was started earlier. So the newest go first, each to the front, exactly one level down.
static void spread(gy_wheel *wheel, uint64_t tick, unsigned level, size_t budget) {
  assert(level > 0);
  unsigned slot = slot_of(tick, level);
  for (; budget > 0 && wheel->occupied[level] & bit_of(slot); budget--) {
    uv_timer_t *timer = timer_at(wheel->slots[slot].prev);
    unfile(wheel, timer);
    if (timer->flags & POSTPONED)
      file(wheel, timer);
    else
      gy_list_prepend(claim_slot(wheel, timer, level - 1), &timer->slot_link);
  }
}

static bool started_earlier(const gy_list *a, const gy_list *b) {
  return timer_at(a)->start_order < timer_at(b)->start_order;
}

// Finds the slot that starts first, the widest among equals. False if the wheel is empty.
static bool find_first(const gy_wheel *wheel, uint64_t *first, unsigned *first_level) {
  bool found = false;
  for (unsigned level = 0; level < GY_WHEEL_LEVELS; level++) {
    if (wheel->occupied[level] == 0)
      continue;
    uint64_t tick = first_tick(wheel, level);
    if (!found || start_of(tick, level) <= start_of(*first, *first_level)) {
      *first = tick;
      *first_level = level;
      found = true;
    }
  }
  return found;
}

// With nothing due, gets some spreading done early and works out when to look again.
static void tend(gy_wheel *wheel, uint64_t now_ms) {
  wheel->cursor_ms = now_ms;
  wheel->attention_ms = UINT64_MAX;
  for (unsigned level = GY_WHEEL_LEVELS; level-- > 0;) {
    if (level > 0 && wheel->occupied[level] != 0) {
      uint64_t tick = first_tick(wheel, level);
      if (ripe_ms(tick, level) <= now_ms)
        spread(wheel, tick, level, SPREAD_BUDGET);
    }
    if (wheel->occupied[level] != 0)
      wheel->attention_ms = MIN(wheel->attention_ms, ripe_ms(first_tick(wheel, level), level));
  }
}

// Brings the cursor to the first deadline. False if that is still to come.
static bool advance(gy_wheel *wheel, uint64_t now_ms) {
  uint64_t tick = 0;
  unsigned level = 0;
  while (find_first(wheel, &tick, &level) && start_of(tick, level) <= now_ms) {
    assert(start_of(tick, level) >= wheel->cursor_ms);
    wheel->cursor_ms = start_of(tick, level);
    if (level == 0)
      return true;
    spread(wheel, tick, level, SIZE_MAX);
  }
  tend(wheel, now_ms);
  return false;
}

uv_timer_t *gy_wheel_first_due(gy_wheel *wheel, uint64_t now_ms) {
  // A nested run of the loop may have gone past the caller's idea of the time.
  if (now_ms < wheel->cursor_ms)
    return NULL;
  if (!(wheel->occupied[0] & bit_of(wheel->cursor_ms)) && !advance(wheel, now_ms))
    return NULL;
  unsigned slot = slot_of(wheel->cursor_ms, 0);
  if (wheel->unsorted & bit_of(slot)) {
    gy_list_sort(&wheel->slots[slot], started_earlier);
    wheel->unsorted &= ~bit_of(slot);
    wheel->hints[slot].lead = 0;
  }
  uv_timer_t *timer = timer_at(wheel->slots[slot].next);
  assert(timer->timeout == wheel->cursor_ms);
  prefetch(timer->upcoming);
  return timer;
}

static uint64_t earliest_of_level(const gy_wheel *wheel, unsigned level) {
  uint64_t tick = first_tick(wheel, level);
  uint64_t earliest_ms = start_of(tick, level) + (start_of(1, level) - 1);
  int budget = SCAN_BUDGET;
  GY_LIST_EACH(link, &wheel->slots[slot_of(tick, level)]) {
    if (budget-- == 0)
      return start_of(tick, level);
    earliest_ms = MIN(earliest_ms, timer_at(link)->timeout);
  }
  return earliest_ms;
}

uint64_t gy_wheel_earliest_ms(const gy_wheel *wheel) {
  uint64_t earliest_ms = UINT64_MAX;
  for (unsigned level = 0; level < GY_WHEEL_LEVELS; level++) {
    if (wheel->occupied[level] != 0) {
      uint64_t level_ms = earliest_of_level(wheel, level);
      earliest_ms = MIN(earliest_ms, level_ms);
    }
  }
  return earliest_ms;
}
