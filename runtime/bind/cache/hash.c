/* Keys and checksums. They guard against accidents: permissions keep other users out. */
#include <link.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "bind/cache/private.h"

static cache_key build;
static bool knows_build;

static cache_key as_key(XXH128_hash_t hash) {
  cache_key key;
  _Static_assert(sizeof hash == sizeof key, "a key is one hash");
  memcpy(&key, &hash, sizeof key);
  return key;
}

static void find_in_notes(const uint8_t *at, size_t size, size_t alignment) {
  const uint8_t *end = at + size;
  while (end - at >= (ptrdiff_t)sizeof(ElfW(Nhdr))) {
    const ElfW(Nhdr) *note = (const void *)at;
    const uint8_t *value = at + ((sizeof *note + note->n_namesz + alignment - 1) & -alignment);
    if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == 4 && memcmp(note + 1, "GNU", 4) == 0) {
      build = as_key(XXH3_128bits(value, note->n_descsz));
      knows_build = true;
    }
    at = value + ((note->n_descsz + alignment - 1) & -alignment);
  }
}

static int search_executable(struct dl_phdr_info *object, size_t size, void *unused) {
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    if (segment->p_type != PT_NOTE)
      continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const uint8_t *notes = (const uint8_t *)(object->dlpi_addr + segment->p_vaddr);
    find_in_notes(notes, segment->p_memsz, segment->p_align == 8 ? 8 : 4);
  }
  return 1; /* the executable comes first */
}

static void find_build_id(void) {
  if (!knows_build)
    dl_iterate_phdr(search_executable, NULL);
}

const cache_key *cache_build(void) {
  static uv_once_t once = UV_ONCE_INIT;
  uv_once(&once, find_build_id);
  return knows_build ? &build : NULL;
}

void cache_set_build(const cache_key *identity) {
  build = *identity;
  knows_build = true;
}

bool cache_make_key(const char *kind, const char *name, const void *content, size_t size,
                    cache_key *key) {
  if (cache_build() == NULL)
    return false;
  cache_key parts[] = {build, as_key(XXH3_128bits(kind, strlen(kind))),
                       as_key(XXH3_128bits(name, strlen(name))),
                       as_key(XXH3_128bits(content, size))};
  *key = as_key(XXH3_128bits_withSeed(parts, sizeof parts, CACHE_FORMAT));
  return true;
}

uint64_t cache_checksum(const cache_key *key, const void *bytes, size_t size) {
  return XXH3_64bits(bytes, size) ^ XXH3_64bits(key, sizeof *key);
}
