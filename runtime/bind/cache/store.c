#include "bind/cache/private.h"

static bool is_read_only;

void rt_cache_stop_writing(void) {
  is_read_only = true;
}

bool cache_is_on(void) {
  return cache_is_packing() || cache_pack_is_served() || *cache_folder_name() != '\0';
}

bool cache_find(const cache_key *key, cache_entry *entry) {
  bool found;
  if (cache_pack_is_served()) {
    found = cache_find_in_pack(key, entry);
  } else {
    const char *folder = cache_folder(false);
    found = folder != NULL && cache_read_file(folder, key, entry);
  }
  if (found && cache_is_packing())
    cache_add_to_pack(key, entry->bytes, entry->size);
  return found;
}

void cache_keep(const cache_key *key, const void *bytes, size_t size) {
  if (cache_is_packing())
    cache_add_to_pack(key, bytes, size);
  const char *folder = is_read_only || cache_pack_is_served() ? NULL : cache_folder(true);
  if (folder != NULL)
    cache_write_file(folder, key, bytes, size);
}
