/* Keys and checksums. They guard against accidents: permissions keep other users out. */
#include <link.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "bind/cache/private.h"

static const uint8_t *build_id;
static size_t build_id_size;

static void find_in_notes(const uint8_t *at, size_t size, size_t alignment) {
  const uint8_t *end = at + size;
  while (end - at >= (ptrdiff_t)sizeof(ElfW(Nhdr))) {
    const ElfW(Nhdr) *note = (const void *)at;
    const uint8_t *value = at + ((sizeof *note + note->n_namesz + alignment - 1) & -alignment);
    if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == 4 && memcmp(note + 1, "GNU", 4) == 0) {
      build_id = value;
      build_id_size = note->n_descsz;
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
  dl_iterate_phdr(search_executable, NULL);
}

bool cache_make_key(const char *kind, const char *name, const void *content, size_t size,
                    cache_key *key) {
  static uv_once_t once = UV_ONCE_INIT;
  uv_once(&once, find_build_id);
  if (build_id_size == 0)
    return false;
  XXH128_hash_t parts[] = {XXH3_128bits(build_id, build_id_size), XXH3_128bits(kind, strlen(kind)),
                           XXH3_128bits(name, strlen(name)), XXH3_128bits(content, size)};
  XXH128_hash_t whole = XXH3_128bits_withSeed(parts, sizeof parts, CACHE_FORMAT);
  _Static_assert(sizeof whole == sizeof *key, "a key is one hash");
  memcpy(key, &whole, sizeof *key);
  return true;
}

uint64_t cache_checksum(const cache_key *key, const void *bytes, size_t size) {
  return XXH3_64bits(bytes, size) ^ XXH3_64bits(key, sizeof *key);
}
