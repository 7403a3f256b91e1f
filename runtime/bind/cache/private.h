#ifndef RT_BIND_CACHE_PRIVATE_H
#define RT_BIND_CACHE_PRIVATE_H

#include "bind/cache/cache.h"

enum {
  CACHE_FORMAT = 1
};

typedef struct {
  uint8_t bytes[16];
} cache_key;

typedef struct {
  const uint8_t *bytes;
  size_t size;
  void *allocation; /* holds `bytes`, and is the caller's to js_free; NULL for a pack's */
} cache_entry;

/* hash.c */

/* A hash of the executable's build ID; NULL if it has none. */
const cache_key *cache_build(void);
/* In place of that. Call it before there is a second thread. */
void cache_set_build(const cache_key *identity);
/* Covers this build and this format too. False if the build has no identity. */
bool cache_make_key(const char *kind, const char *name, const void *content, size_t size,
                    cache_key *key);
uint64_t cache_checksum(const cache_key *key, const void *bytes, size_t size);

/* store.c: the pack that is served, or else the folder. Nothing here throws. */

bool cache_is_on(void);
bool cache_find(const cache_key *key, cache_entry *entry);
void cache_keep(const cache_key *key, const void *bytes, size_t size);

/* folder.c: which folder, and whether it can be trusted */

bool cache_is_turned_off(void);
/* NULL if there is none that can be used. */
const char *cache_folder(bool create);
/* For this thread. Returns 0, or a negative error and keeps the folder that it had. */
int cache_move_folder(const char *path);
/* The one that would be used, or "". */
const char *cache_folder_name(void);

/* files.c */

enum {
  CACHE_FOLDER_MAX = 1024,
  CACHE_PATH_MAX = CACHE_FOLDER_MAX + 64,
  CACHE_NAME_LENGTH = 2 * sizeof(cache_key),
  CACHE_LARGEST_FILE = 64 << 20,
};

#define CACHE_ENTRY_SUFFIX ".gyre"
#define CACHE_DRAFT_SUFFIX ".gyre-XXXXXX"

bool cache_read_file(const char *folder, const cache_key *key, cache_entry *entry);
void cache_write_file(const char *folder, const cache_key *key, const void *bytes, size_t size);

/* eviction.c */

/* Whether a file of this size may be added. */
bool cache_make_room(const char *folder, size_t size);

/* pack.c */

bool cache_pack_is_served(void);
bool cache_find_in_pack(const cache_key *key, cache_entry *entry);
bool cache_is_packing(void);
void cache_start_pack(void);
void cache_add_to_pack(const cache_key *key, const void *bytes, size_t size);
/* Returns a Buffer. */
JSValue cache_finish_pack(JSContext *ctx);

#endif
