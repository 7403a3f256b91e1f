// The record's texts. The first half of their area only grows, and the second is a ring, so that an
// endless supply of file names or routes cannot crowd out the rest.
#include <pthread.h>
#include <string.h>
#include <sys/param.h>

#include "record/store.h"

enum {
  MAX_TEXT_LENGTH = 2048,
  RING_BYTES = GY_RECORD_TEXT_BYTES - GY_RECORD_LASTING_BYTES,
  INDEX_SLOTS = 1 << 15,
  MAX_LASTING_TEXTS = INDEX_SLOTS * 3 / 4,
  RECENT_SLOTS = 1 << 12,
};

// A passing text's number is this bit, and how many bytes the ring had taken before it.
static const uint32_t PASSING = 1U << 31;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static gyre_text lasting[INDEX_SLOTS], recent[RECENT_SLOTS]; // by hash
static uint32_t lasting_count;
static size_t usable_lasting_bytes, usable_ring_bytes, ring_bytes = RING_BYTES;

static char *ring(gy_record *record) {
  return record->texts + GY_RECORD_LASTING_BYTES;
}

bool gy_texts_open(gy_record *record) {
  return gy_store_claim(record->texts, &usable_lasting_bytes, 1) &&
         gy_store_claim(ring(record), &usable_ring_bytes, 1);
}

static uint32_t hash_of(const char *text, size_t length) {
  uint32_t hash = 2166136261U; // FNV-1a
  for (size_t i = 0; i < length; i++)
    hash = (hash ^ (uint8_t)text[i]) * 16777619U;
  return hash;
}

static bool is_same(const char *known, const char *text, size_t length) {
  return strncmp(known, text, length) == 0 && known[length] == '\0';
}

static gyre_text add_lasting(const char *text, size_t length, uint32_t hash) {
  assert(lasting_count < INDEX_SLOTS); // so the search ends at an empty slot
  gyre_text *slot = &lasting[hash % INDEX_SLOTS];
  while (*slot != 0 && !is_same(gy_store->texts + *slot, text, length))
    slot = &lasting[++hash % INDEX_SLOTS];
  size_t end = gy_store->text_bytes + length + 1;
  if (*slot == 0 && lasting_count < MAX_LASTING_TEXTS && end <= GY_RECORD_LASTING_BYTES &&
      gy_store_claim(gy_store->texts, &usable_lasting_bytes, end)) {
    *slot = gy_store->text_bytes;
    assert(gy_store->texts[end - 1] == '\0'); // these are never rewritten
    memcpy(gy_store->texts + *slot, text, length);
    gy_store->text_bytes = end;
    lasting_count++;
  }
  return *slot;
}

static gyre_text add_passing(const char *text, size_t length, uint32_t hash) {
  uint32_t start = gy_store->totals.passing_text_bytes;
  gyre_text *slot = &recent[hash % RECENT_SLOTS];
  // One that is about to be overwritten is stored anew.
  if (*slot != 0 && (start - *slot) % PASSING < RING_BYTES / 2 &&
      is_same(ring(gy_store) + *slot % RING_BYTES, text, length))
    return *slot;
  size_t end = start % RING_BYTES + length + 1;
  if (end <= ring_bytes && !gy_store_claim(ring(gy_store), &usable_ring_bytes, end))
    ring_bytes = usable_ring_bytes;
  if (end > ring_bytes)
    start += RING_BYTES - start % RING_BYTES;
  gy_store->totals.passing_text_bytes = (start + length + 1) % PASSING;
  gy_store_fence(); // a tool reads an old text, and then this count to see whether it was whole
  char *copy = memcpy(ring(gy_store) + start % RING_BYTES, text, length);
  copy[length] = '\0';
  return *slot = start | PASSING;
}

static gyre_text add(const char *text, size_t length, bool should_last) {
  length = strnlen(text, MIN(length, MAX_TEXT_LENGTH));
  if (length == 0 || gy_store == NULL)
    return 0;
  uint32_t hash = hash_of(text, length);
  pthread_mutex_lock(&lock);
  gyre_text number = should_last ? add_lasting(text, length, hash) : 0;
  if (number == 0)
    number = add_passing(text, length, hash);
  pthread_mutex_unlock(&lock);
  gy_store_fence(); // wherever the caller puts the number, a tool that sees it must see the text
  return number;
}

gyre_text gy_store_text(const char *text, size_t length) {
  return add(text, length, true);
}

gyre_text gy_store_passing_text(const char *text, size_t length) {
  return add(text, length, false);
}
