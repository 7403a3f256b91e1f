// Counts the handles, files and timers that each place in the program has made and ended.
#include <stdlib.h>
#include <string.h>

#include "record/recorder.h"

enum {
  SLOTS_TRIED = 8,
  STEP_US = 50000, // a burst of things is one step
};

static uint32_t live_count(const gy_event *slot) {
  return slot->tally.made - slot->tally.ended;
}

// The place's own slot, or else the one that matters least among those that it could have.
static gy_event *find(gy_table *table, gy_thing thing, gyre_text origin) {
  gy_event *least = NULL;
  for (uint32_t i = 0; i < SLOTS_TRIED; i++) {
    gy_event *slot = gy_table_at(table, (origin * 2654435761U / 256 + i) % table->slots);
    if (slot->origin == origin && slot->tally.thing == thing)
      return slot;
    if (least == NULL || live_count(slot) < live_count(least) ||
        (slot->origin == 0 && least->origin != 0))
      least = slot;
  }
  return least;
}

void gy_tally_made(gy_recorder *recorder, gy_thing thing, gyre_text origin) {
  gy_table *table = &recorder->tallies;
  if (origin == 0 || (table->slots == 0 && gy_table_claim(recorder, table) < 0))
    return;
  double now_us = gy_record_now_us();
  gy_event *slot = find(table, thing, origin);
  if (slot->origin != origin || slot->tally.thing != thing)
    gy_table_fill(
        slot, (gy_event){now_us, .origin = origin, .type = GY_EVENT_TALLY, .tally.thing = thing});
  if (recorder->context.route != 0)
    slot->name = recorder->context.route;
  slot->tally.made++;
  if (live_count(slot) <= slot->tally.peak)
    return;
  slot->tally.peak = live_count(slot);
  if (now_us - slot->start_us - slot->duration_us >= STEP_US) {
    slot->duration_us = now_us - slot->start_us;
    slot->tally.steps += slot->tally.steps < UINT16_MAX;
  }
}

void gy_tally_ended(gy_recorder *recorder, gy_thing thing, gyre_text origin) {
  if (origin == 0 || recorder->tallies.slots == 0)
    return;
  gy_event *slot = find(&recorder->tallies, thing, origin);
  if (slot->origin == origin && slot->tally.thing == thing && live_count(slot) > 0)
    slot->tally.ended++;
}

static void note_closed(gy_recorder *recorder, size_t fd) {
  if (fd >= recorder->file_capacity)
    return;
  gy_tally_ended(recorder, GY_THING_FILE, recorder->file_origins[fd]);
  recorder->file_origins[fd] = 0;
}

static void note_opened(gy_recorder *recorder, size_t fd, gyre_text origin) {
  note_closed(recorder, fd); // by some other way than a request
  if (fd >= recorder->file_capacity) {
    size_t capacity = 2 * fd + 64;
    gyre_text *origins = realloc(recorder->file_origins, capacity * sizeof *origins);
    if (origins == NULL)
      return;
    memset(origins + recorder->file_capacity, 0,
           (capacity - recorder->file_capacity) * sizeof *origins);
    recorder->file_origins = origins;
    recorder->file_capacity = capacity;
  }
  recorder->file_origins[fd] = origin;
  gy_tally_made(recorder, GY_THING_FILE, origin);
}

void gy_tally_file_call(gy_recorder *recorder, const uv_fs_t *req) {
  if (req->fs_type == UV_FS_CLOSE)
    note_closed(recorder, req->file);
  else if (req->fs_type == UV_FS_OPEN && req->result >= 0)
    note_opened(recorder, req->result,
                req->cb != NULL ? gy_notes_of_request(req)->context.origin
                                : gy_record_origin(recorder, GY_FOR_FILE));
}
