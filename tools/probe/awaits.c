#include "probe/awaits.h"

#include "probe/requests.h"
#include "probe/sites.h"

enum {
  GLANCED_FRAMES = 6,
  REQUEST_FRAMES = 24,
  RECENT_AWAITS = 32,
  ID_SLOTS = 4096,
  ID_SERIALS = 1 << 19,
};

static const uint32_t IS_AWAIT = 1U << 31;
static const double GLANCE_COST = 0.25, HOOK_COST = 0.02;

static _Thread_local uint32_t serial;
static _Thread_local uint32_t recent[RECENT_AWAITS], recent_count; // added by the running task
static _Thread_local bool runs_raced_work;

// Null if it has ended, or given way.
static gy_event *find(const gy_recorder *recorder, uint32_t id) {
  if (!(id & IS_AWAIT) || id % ID_SLOTS >= recorder->awaits.slots)
    return NULL;
  gy_event *slot = gy_table_at(&recorder->awaits, id % ID_SLOTS);
  return slot->type != GY_EVENT_NONE && slot->await.id == id ? slot : NULL;
}

gyre_text probe_promise_site(probe_stack *stack, bool is_reaction) {
  gy_recorder *recorder = gy_this_recorder();
  if (recorder == NULL)
    return 0;
  probe_use use = probe_promise_use(recorder);
  uint32_t request = recorder->context.request;
  // Most promises are made by packages and loaders, which a glance tells. A request's waits there
  // count too, for the frame of the program's that led to them.
  bool is_deep = is_reaction && request != 0;
  if (!probe_spend(use, is_deep ? 1 : GLANCE_COST)) {
    recorder->state->flags |= GY_THREAD_IS_SAMPLED;
    if (is_deep)
      probe_lose_track(recorder, request);
    return 0;
  }
  probe_walk(stack, is_deep ? REQUEST_FRAMES : GLANCED_FRAMES);
  if (stack->own == 0)
    return 0;
  probe_spend(use, is_deep ? 0 : 1 - GLANCE_COST);
  gyre_text site = gy_store_text(stack->text, stack->length);
  probe_note_site(recorder, site);
  return site;
}

uint32_t probe_cause(void) {
  const gy_recorder *recorder = gy_this_recorder();
  return recorder != NULL ? recorder->context.request : 0;
}

// The competitors of a race were started just before it. The losers need never finish.
static void mark_raced(gy_recorder *recorder) {
  probe_note_race(recorder);
  for (uint32_t i = 0; i < MIN(recent_count, RECENT_AWAITS); i++) {
    gy_event *await = find(recorder, recent[i]);
    if (await != NULL)
      await->await.is_raced = true;
  }
}

uint32_t probe_await(gyre_text site, gyre_text promise, const probe_stack *stack) {
  gy_recorder *recorder = site != 0 ? gy_this_recorder() : NULL;
  if (recorder == NULL)
    return probe_cause();
  if (stack->is_race)
    mark_raced(recorder);
  uint32_t request = recorder->context.request;
  bool is_own = stack->top_is_own && stack->builtins == 0 && !stack->is_then && !stack->is_race;
  if (!is_own && request == 0)
    return 0;
  gy_table *table = &recorder->awaits;
  int index = gy_table_claim(recorder, table);
  if (table->slots == 0)
    return request;
  // Promises that were dropped unsettled must not fill the table for good.
  index = index >= 0 ? index : (int)table->cursor;
  uint32_t id = IS_AWAIT | (serial++ % ID_SERIALS * ID_SLOTS + index);
  gy_table_fill(gy_table_at(table, index),
                (gy_event){gy_record_now_us(), .origin = site, .type = GY_EVENT_AWAIT,
                           .await = {id, request, promise, is_own, runs_raced_work}});
  return recent[recent_count++ % RECENT_AWAITS] = id;
}

void probe_resume(uint32_t cause) {
  gy_recorder *recorder = gy_this_recorder();
  if (recorder == NULL)
    return;
  gy_event *await = find(recorder, cause);
  recent_count = 0;
  runs_raced_work = await != NULL && await->await.is_raced;
  if (await != NULL) {
    probe_charge_wait(recorder, await);
    cause = await->await.request;
    await->type = GY_EVENT_NONE;
  }
  probe_enter_request(recorder, cause & IS_AWAIT ? 0 : cause);
}

bool probe_should_follow(bool is_following, unsigned promises) {
  gy_recorder *recorder = gy_this_recorder();
  if (recorder == NULL)
    return false;
  probe_use use =
      probe_has_suspects() && probe_is_spent(PROBE_PROMISES) ? PROBE_SUSPECTS : PROBE_PROMISES;
  if (!is_following) {
    bool should =
        probe_is_ample(PROBE_PROMISES) || (probe_has_suspects() && probe_is_ample(PROBE_SUSPECTS));
    if (!should && recorder->context.request != 0)
      probe_lose_track(recorder, recorder->context.request);
    return should;
  }
  probe_spend(use, promises * HOOK_COST);
  if (!probe_is_spent(use))
    return true;
  probe_lose_track(recorder, 0);
  // A request that is stuck stays where it was last seen.
  for (uint32_t i = 0; i < recorder->awaits.slots; i++) {
    gy_event *await = gy_table_at(&recorder->awaits, i);
    if (!probe_is_open(recorder, await->await.request))
      await->type = GY_EVENT_NONE;
  }
  return false;
}
