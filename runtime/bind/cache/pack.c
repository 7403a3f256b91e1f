/* A pack is many entries as one run of bytes: a header, an index sorted by key, and the entries. */
#include <assert.h>
#include <stdlib.h>

#include "bind/cache/private.h"

typedef struct {
  uint32_t format, count;
  cache_key build; /* the archive's segment can take the place of the note with the build ID */
} pack_header;

typedef struct {
  cache_key key;
  uint64_t offset, size; /* from the end of the index */
} index_row;

static const uint8_t *served_index;
static uint32_t served_count;

typedef struct {
  uint8_t *bytes;
  size_t size, capacity;
} growing_bytes;

static _Thread_local struct {
  bool is_open, failed;
  growing_bytes index, entries;
} draft;

static int compare_keys(const void *left, const void *right) {
  return memcmp(left, right, sizeof(cache_key));
}

bool rt_cache_serve_pack(const void *pack, size_t size) {
  pack_header header;
  if (size < sizeof header)
    return false;
  memcpy(&header, pack, sizeof header);
  size -= sizeof header;
  if (header.format != CACHE_FORMAT || header.count > size / sizeof(index_row))
    return false;
  const uint8_t *index = (const uint8_t *)pack + sizeof header;
  size -= header.count * sizeof(index_row);
  for (uint32_t i = 0; i < header.count; i++) {
    index_row row;
    memcpy(&row, index + i * sizeof row, sizeof row);
    if (row.offset > size || row.size > size - row.offset)
      return false;
  }
  cache_set_build(&header.build);
  served_index = index;
  served_count = header.count;
  return true;
}

bool cache_pack_is_served(void) {
  return served_index != NULL;
}

bool cache_find_in_pack(const cache_key *key, cache_entry *entry) {
  index_row row;
  const void *found = bsearch(key, served_index, served_count, sizeof row, compare_keys);
  if (found == NULL)
    return false;
  memcpy(&row, found, sizeof row);
  *entry = (cache_entry){served_index + served_count * sizeof row + row.offset, row.size, NULL};
  return true;
}

bool cache_is_packing(void) {
  return draft.is_open;
}

static void discard_draft(void) {
  free(draft.index.bytes);
  free(draft.entries.bytes);
  memset(&draft, 0, sizeof draft);
}

void cache_start_pack(void) {
  discard_draft();
  draft.is_open = true;
}

static bool append(growing_bytes *list, const void *bytes, size_t size) {
  if (list->capacity - list->size < size) {
    uint8_t *larger = realloc(list->bytes, 2 * list->capacity + size);
    if (larger == NULL)
      return false;
    list->bytes = larger;
    list->capacity = 2 * list->capacity + size;
  }
  memcpy(list->bytes + list->size, bytes, size);
  list->size += size;
  return true;
}

void cache_add_to_pack(const cache_key *key, const void *bytes, size_t size) {
  assert(draft.is_open && size > 0);
  for (size_t at = 0; at < draft.index.size; at += sizeof(index_row)) {
    if (compare_keys(draft.index.bytes + at, key) == 0)
      return;
  }
  index_row row = {*key, draft.entries.size, size};
  if (!append(&draft.entries, bytes, size) || !append(&draft.index, &row, sizeof row))
    draft.failed = true;
}

JSValue cache_finish_pack(JSContext *ctx) {
  pack_header header = {.format = CACHE_FORMAT, .count = draft.index.size / sizeof(index_row)};
  if (cache_build() != NULL)
    header.build = *cache_build();
  size_t size = sizeof header + draft.index.size + draft.entries.size;
  uint8_t *end = NULL;
  JSValue pack = draft.failed ? JS_ThrowOutOfMemory(ctx) : rt_buffer_new(ctx, size, &end);
  if (end != NULL && !JS_IsException(pack)) {
    end = mempcpy(end, &header, sizeof header);
    if (header.count > 0) {
      qsort(draft.index.bytes, header.count, sizeof(index_row), compare_keys);
      end = mempcpy(end, draft.index.bytes, draft.index.size);
      memcpy(end, draft.entries.bytes, draft.entries.size);
    }
  }
  discard_draft();
  return pack;
}
