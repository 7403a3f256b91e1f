/* Keeps the folder within its bound, without listing it at every write.
 *
 * A writer appends a byte to the ledger for each block that it adds, so the ledger's size is how
 * much all processes have added since the last sweep. */
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bind/cache/private.h"

enum {
  BLOCK = 4096,
  BOUND_BLOCKS = (256 << 20) / BLOCK,
  BLOCKS_BETWEEN_SWEEPS = CACHE_LARGEST_FILE / BLOCK,
  BLOCKS_AFTER_SWEEP = BOUND_BLOCKS - BLOCKS_BETWEEN_SWEEPS,
};

typedef struct {
  char name[CACHE_NAME_LENGTH + sizeof CACHE_DRAFT_SUFFIX];
  time_t last_used;
  size_t blocks;
} listed_file;

static size_t blocks_for(size_t size) {
  return (size + BLOCK - 1) / BLOCK;
}

/* An entry, or the draft of one. The user may keep other files in a folder that they named. */
static bool is_ours(const char *name) {
  if (strspn(name, "0123456789abcdef") != CACHE_NAME_LENGTH)
    return false;
  const char *suffix = name + CACHE_NAME_LENGTH;
  return strcmp(suffix, CACHE_ENTRY_SUFFIX) == 0 ||
         (strlen(suffix) == strlen(CACHE_DRAFT_SUFFIX) &&
          strncmp(suffix, CACHE_DRAFT_SUFFIX, strcspn(CACHE_DRAFT_SUFFIX, "X")) == 0);
}

static int newest_first(const void *left, const void *right) {
  time_t a = ((const listed_file *)left)->last_used, b = ((const listed_file *)right)->last_used;
  return (a < b) - (a > b);
}

/* The caller frees `*files`, even on failure. */
static bool list_files(DIR *folder, listed_file **files, size_t *count) {
  size_t capacity = 0;
  for (struct dirent *item; (item = readdir(folder)) != NULL;) {
    struct stat facts;
    if (!is_ours(item->d_name) ||
        fstatat(dirfd(folder), item->d_name, &facts, AT_SYMLINK_NOFOLLOW) < 0)
      continue;
    if (*count == capacity) {
      capacity = 2 * capacity + 256;
      listed_file *larger = realloc(*files, capacity * sizeof **files);
      if (larger == NULL)
        return false;
      *files = larger;
    }
    listed_file *file = &(*files)[(*count)++];
    stpcpy(file->name, item->d_name);
    file->last_used = facts.st_atime > facts.st_mtime ? facts.st_atime : facts.st_mtime;
    file->blocks = blocks_for(facts.st_size);
  }
  return true;
}

static bool sweep(const char *path) {
  DIR *folder = opendir(path);
  if (folder == NULL)
    return false;
  listed_file *files = NULL;
  size_t count = 0, blocks = 0;
  bool listed = list_files(folder, &files, &count);
  if (listed && count > 0) {
    qsort(files, count, sizeof *files, newest_first);
    for (size_t i = 0; i < count; i++) {
      blocks += files[i].blocks;
      if (blocks > BLOCKS_AFTER_SWEEP)
        unlinkat(dirfd(folder), files[i].name, 0);
    }
  }
  free(files);
  closedir(folder);
  return listed;
}

static bool note_blocks(int ledger, size_t blocks) {
  static const char marks[512];
  while (blocks > 0) {
    ssize_t written = write(ledger, marks, blocks < sizeof marks ? blocks : sizeof marks);
    if (written <= 0)
      return false;
    blocks -= written;
  }
  return true;
}

bool cache_make_room(const char *folder, size_t size) {
  char path[CACHE_PATH_MAX];
  snprintf(path, sizeof path, "%s/gyre-ledger", folder);
  int ledger =
      open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
  if (ledger < 0)
    return false;
  struct stat facts;
  bool has_room = fstat(ledger, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_uid == geteuid();
  if (has_room && facts.st_size + blocks_for(size) > BLOCKS_BETWEEN_SWEEPS)
    has_room = sweep(folder) && ftruncate(ledger, 0) == 0;
  has_room = has_room && note_blocks(ledger, blocks_for(size));
  close(ledger);
  return has_room;
}
