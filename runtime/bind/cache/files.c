/* An entry is a file, named by its key. These are plain system calls and not the loop's, so the
 * tools neither record nor schedule them. Any failure is a miss. */
#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "bind/cache/private.h"

typedef struct {
  char magic[4];
  uint32_t format;
  uint64_t checksum; /* of the key, and of the rest of the file */
} file_header;

static file_header header_for(const cache_key *key, const void *bytes, size_t size) {
  return (file_header){{'g', 'y', 'r', 'e'}, CACHE_FORMAT, cache_checksum(key, bytes, size)};
}

static void name_file(char *path, const char *folder, const cache_key *key, const char *suffix) {
  assert(strlen(folder) + CACHE_NAME_LENGTH + strlen(suffix) + 2 <= CACHE_PATH_MAX);
  char *end = stpcpy(stpcpy(path, folder), "/");
  for (size_t i = 0; i < sizeof key->bytes; i++) {
    *end++ = "0123456789abcdef"[key->bytes[i] >> 4];
    *end++ = "0123456789abcdef"[key->bytes[i] & 15];
  }
  stpcpy(end, suffix);
}

/* The folder was checked by name, and whoever can write above it could have swapped it since. */
static bool is_own_entry(const struct stat *facts) {
  return S_ISREG(facts->st_mode) && facts->st_uid == geteuid() &&
         !(facts->st_mode & (S_IWGRP | S_IWOTH)) && facts->st_size > (off_t)sizeof(file_header) &&
         facts->st_size <= CACHE_LARGEST_FILE;
}

/* It is copied, since a mapping would change, or fault, if the file did. */
bool cache_read_file(const char *folder, const cache_key *key, cache_entry *entry) {
  char path[CACHE_PATH_MAX];
  name_file(path, folder, key, CACHE_ENTRY_SUFFIX);
  int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
  if (fd < 0)
    return false;
  struct stat facts;
  JSRuntime *engine = JS_GetRuntime(rt_context());
  bool is_trusted = fstat(fd, &facts) == 0 && is_own_entry(&facts);
  uint8_t *file = is_trusted ? js_malloc_rt(engine, facts.st_size) : NULL;
  bool is_whole = file != NULL && read(fd, file, facts.st_size) == facts.st_size;
  close(fd);
  if (is_whole) {
    *entry = (cache_entry){file + sizeof(file_header), facts.st_size - sizeof(file_header), file};
    file_header expected = header_for(key, entry->bytes, entry->size);
    if (memcmp(file, &expected, sizeof expected) == 0)
      return true;
  }
  js_free_rt(engine, file);
  return false;
}

/* Going past `ulimit -f` would raise SIGXFSZ. */
static bool files_are_limited(void) {
  struct rlimit limit;
  return getrlimit(RLIMIT_FSIZE, &limit) < 0 || limit.rlim_cur < CACHE_LARGEST_FILE;
}

/* Readers see all of it or none. It is not synced: the checksum finds what a crash has cut. */
void cache_write_file(const char *folder, const cache_key *key, const void *bytes, size_t size) {
  size_t total = sizeof(file_header) + size;
  if (total > CACHE_LARGEST_FILE || files_are_limited() || !cache_make_room(folder, total))
    return;
  char path[CACHE_PATH_MAX], draft[CACHE_PATH_MAX];
  name_file(path, folder, key, CACHE_ENTRY_SUFFIX);
  name_file(draft, folder, key, CACHE_DRAFT_SUFFIX);
  int fd = mkostemp(draft, O_CLOEXEC);
  if (fd < 0)
    return;
  file_header header = header_for(key, bytes, size);
  struct iovec parts[] = {{&header, sizeof header}, {(void *)bytes, size}};
  bool is_whole = writev(fd, parts, RT_COUNT(parts)) == (ssize_t)total;
  if (close(fd) < 0 || !is_whole || rename(draft, path) < 0)
    unlink(draft);
}
