// Tables of what is pending. They are in the record itself, so a tool can read them while the loop
// is blocked, and after a crash. Only the owning thread claims a slot; any thread may free one.
#include <string.h>

#include "record/recorder.h"

enum {
  SLOTS_TRIED = 32
};

static bool grow(gy_recorder *recorder, gy_table *table) {
  gy_chunk *chunk =
      table->slots < GY_TABLE_SLOTS ? gy_store_add_chunk(recorder->state, GY_CHUNK_TABLE, 0) : NULL;
  if (chunk == NULL)
    return false;
  memset(chunk->events, 0, sizeof chunk->events);
  __atomic_store_n(&chunk->count, GY_EVENTS_PER_CHUNK, __ATOMIC_RELEASE);
  table->chunks[table->slots / GY_EVENTS_PER_CHUNK] = chunk;
  table->cursor = table->slots;
  table->slots += GY_EVENTS_PER_CHUNK;
  return true;
}

int gy_table_claim(gy_recorder *recorder, gy_table *table) {
  for (int tried = 0; table->slots > 0 && tried < SLOTS_TRIED; tried++) {
    table->cursor = (table->cursor + 1) % table->slots;
    const uint8_t *type = &gy_table_at(table, table->cursor)->type;
    // Pairs with the release by which a pool thread frees a job's slot.
    if (__atomic_load_n(type, __ATOMIC_ACQUIRE) == GY_EVENT_NONE)
      return table->cursor;
  }
  return grow(recorder, table) ? (int)table->cursor : -1;
}

void gy_table_close(gy_table *table) {
  for (; table->slots > 0; table->slots -= GY_EVENTS_PER_CHUNK)
    gy_store_close_chunk(table->chunks[table->slots / GY_EVENTS_PER_CHUNK - 1]);
}
