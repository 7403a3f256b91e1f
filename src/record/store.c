#include "record/store.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/error.h"
#include "base/libc.h"
#include "os/descriptor.h"
#include "os/fork_handlers.h"
#include "record/file_limit.h"

enum {
  GROWTH_BYTES = 128 << 10,
  ADDRESS_SPACE_SHARE = 256,
  SMALL_CHUNKS = 512,
  LARGEST_PAGE_BYTES = 64 << 10,
};

static_assert(GY_RECORD_LASTING_BYTES % GROWTH_BYTES == 0 && GROWTH_BYTES % sizeof(gy_chunk) == 0,
              "both areas end where a step of growth does");
static_assert(GROWTH_BYTES % LARGEST_PAGE_BYTES == 0 &&
                  offsetof(gy_record, texts) % LARGEST_PAGE_BYTES == 0 &&
                  offsetof(gy_record, chunks) % LARGEST_PAGE_BYTES == 0,
              "each step is whole pages, on any kernel");

gy_record *gy_store;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t last_serial;
static uint32_t next_to_reuse, next_to_release, kept_chunks, table_chunks;
static uint32_t chunk_capacity; // lowered when the disk turns out to be full
static size_t usable_chunk_bytes;
static bool has_ended[GY_RECORD_THREADS]; // a live thread changes its flags without the lock

static bool populate(char *start) {
  if (madvise(start, GROWTH_BYTES, MADV_POPULATE_WRITE) == 0)
    return true;
  if (errno != EINVAL)
    return false;
  // Linux before 5.14 lacks that. A system call that writes to the page fails just as gently.
  for (char *page = start; page < start + GROWTH_BYTES; page += getpagesize()) {
    if (syscall(SYS_getcpu, page, NULL, NULL) != 0)
      return false;
    memset(page, 0, sizeof(unsigned));
  }
  return true;
}

bool gy_store_claim(void *area, size_t *usable, size_t needed) {
  if (needed <= *usable)
    return true;
  assert(needed - *usable <= GROWTH_BYTES);
  if (!populate((char *)area + *usable))
    return false;
  *usable += GROWTH_BYTES;
  return true;
}

// Under ulimit -v, whatever the record maps is taken from the program.
static uint64_t mapping_limit_bytes(void) {
  struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return MAX(limit.rlim_cur / ADDRESS_SPACE_SHARE, offsetof(gy_record, chunks) + GROWTH_BYTES);
}

static uint32_t chunks_within_limits(void) {
  uint64_t bytes = MIN(MIN(gy_file_limit_bytes(), mapping_limit_bytes()), sizeof(gy_record));
  bytes -= MIN(bytes, offsetof(gy_record, chunks));
  return (bytes - bytes % GROWTH_BYTES) / sizeof(gy_chunk);
}

// A record without room for its first names and events would only seem to show a quiet program.
static int map_file(int fd, bool is_small, gy_record **mapped) {
  chunk_capacity = MIN(chunks_within_limits(), is_small ? SMALL_CHUNKS : GY_RECORD_CHUNKS);
  if (chunk_capacity == 0)
    return -EFBIG;
  size_t size = offsetof(gy_record, chunks) + chunk_capacity * sizeof(gy_chunk);
  int error = -posix_fallocate(fd, 0, offsetof(gy_record, texts));
  if (error == 0)
    error = gy_result(ftruncate(fd, size));
  if (error != 0)
    return error;
  gy_record *record = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (record == MAP_FAILED)
    return gy_last_error();
  madvise(record, size, MADV_RANDOM); // there is nothing to read ahead
  if (!gy_texts_open(record) || !gy_store_claim(record->chunks, &usable_chunk_bytes, 1)) {
    munmap(record, size);
    return -ENOSPC;
  }
  *mapped = record;
  return 0;
}

// A process that executes another program keeps its pid.
static void publish(const char *draft, const char *folder) {
  char path[PATH_MAX];
  int number = 0;
  do
    snprintf(path, sizeof path, "%s/%d-%d.record", folder, getpid(), number++);
  while (access(path, F_OK) == 0);
  rename(draft, path);
}

static void leave_to_parent(void) {
  gy_store = NULL;
}

int gy_store_open(const gyre_record_options *options, double now_us) {
  const char *folder = options->folder;
  assert(gy_store == NULL);
  // A reader must never meet a record that has no header yet.
  char draft[PATH_MAX];
  if (snprintf(draft, sizeof draft, "%s/a-record-in-the-making-XXXXXX", folder) >= PATH_MAX)
    return -ENAMETOOLONG;
  int fd = gy_result(mkostemp(draft, O_CLOEXEC));
  if (fd < 0)
    return fd;
  gy_record *record = NULL;
  int error = map_file(fd, options->flags & GYRE_RECORD_SMALL, &record);
  gy_close(fd);
  if (error != 0) {
    unlink(draft);
    return error;
  }
  assert(record != NULL);
  record->version = GY_RECORD_VERSION;
  record->pid = getpid();
  record->started_us = now_us;
  record->stall_us = options->stall_us;
  record->text_bytes = 1;
  gy_store = record;
  record->program =
      gy_store_text(program_invocation_short_name, strlen(program_invocation_short_name));
  memcpy(record->magic, "GYREREC", sizeof record->magic);
  publish(draft, folder);
  return gy_at_fork(NULL, NULL, leave_to_parent);
}

// Once the table is full, threads that have ended give way in turn.
static gy_thread_state *find_thread_slot(void) {
  static uint32_t next;
  if (gy_store->thread_count < GY_RECORD_THREADS)
    return &gy_store->threads[__atomic_fetch_add(&gy_store->thread_count, 1, __ATOMIC_RELAXED)];
  for (int tried = 0; tried < GY_RECORD_THREADS; tried++) {
    uint32_t index = next++ % GY_RECORD_THREADS;
    if (has_ended[index]) {
      has_ended[index] = false;
      return &gy_store->threads[index];
    }
  }
  return NULL;
}

gy_thread_state *gy_store_add_thread(void) {
  pthread_mutex_lock(&lock);
  gy_thread_state *thread = find_thread_slot();
  if (thread != NULL)
    *thread = (gy_thread_state){.id = gy_thread_id()};
  pthread_mutex_unlock(&lock);
  return thread;
}

void gy_store_end_thread(gy_thread_state *thread) {
  pthread_mutex_lock(&lock);
  __atomic_store_n(&thread->flags, thread->flags | GY_THREAD_HAS_ENDED, __ATOMIC_RELEASE);
  has_ended[thread - gy_store->threads] = true;
  pthread_mutex_unlock(&lock);
}

// Call it after changing a chunk's flags. A tool looks at those only when such a counter has moved.
static void count_change(uint32_t *counter) {
  __atomic_store_n(counter, *counter + 1, __ATOMIC_RELEASE);
}

// The serial is a sequence lock over the rest. Pairs with `eventsOf` in tools/record/file.js.
static void empty_chunk(gy_chunk *chunk) {
  __atomic_store_n(&chunk->serial, 0, __ATOMIC_RELAXED);
  gy_store_fence();
  chunk->count = 0;
}

static gy_chunk *find_room(void) {
  uint32_t count = gy_store->chunk_count;
  assert(count <= chunk_capacity && chunk_capacity <= GY_RECORD_CHUNKS);
  if (count < chunk_capacity &&
      gy_store_claim(gy_store->chunks, &usable_chunk_bytes, (count + 1) * sizeof(gy_chunk))) {
    __atomic_store_n(&gy_store->chunk_count, count + 1, __ATOMIC_RELEASE);
    return &gy_store->chunks[count];
  }
  chunk_capacity = count;
  for (uint32_t tried = 0; tried < count; tried++) {
    gy_chunk *chunk = &gy_store->chunks[next_to_reuse++ % count];
    if (chunk->flags == 0) {
      __atomic_add_fetch(&gy_store->dropped_events, chunk->count, __ATOMIC_RELAXED);
      return chunk;
    }
  }
  gy_store->has_unkept_findings = true;
  return NULL;
}

gy_chunk *gy_store_add_chunk(const gy_thread_state *thread, unsigned flags, uint64_t output_base) {
  assert((flags & ~GY_CHUNK_IN_PLACE) == 0);
  pthread_mutex_lock(&lock);
  assert(thread >= gy_store->threads && thread < gy_store->threads + gy_store->thread_count);
  // Tables are never reused, so they must leave room for events.
  bool is_refused = flags & GY_CHUNK_TABLE && table_chunks >= chunk_capacity / 4;
  gy_chunk *chunk = is_refused ? NULL : find_room();
  if (chunk != NULL) {
    assert(chunk->flags == 0);
    empty_chunk(chunk);
    chunk->output_base = output_base;
    chunk->thread = thread - gy_store->threads;
    chunk->flags = GY_CHUNK_OPEN | flags;
    __atomic_store_n(&chunk->serial, ++last_serial, __ATOMIC_RELEASE);
    table_chunks += (flags & GY_CHUNK_TABLE) != 0;
    if (flags != 0)
      count_change(&gy_store->totals.tables);
  }
  pthread_mutex_unlock(&lock);
  return chunk;
}

void gy_store_close_chunk(gy_chunk *chunk) {
  pthread_mutex_lock(&lock);
  assert(chunk->flags & GY_CHUNK_OPEN);
  if (chunk->flags & GY_CHUNK_IN_PLACE) {
    table_chunks -= (chunk->flags & GY_CHUNK_TABLE) != 0;
    empty_chunk(chunk);
    chunk->flags = 0;
    count_change(&gy_store->totals.tables);
  } else {
    chunk->flags &= GY_CHUNK_KEPT;
  }
  pthread_mutex_unlock(&lock);
}

// Chunks are taken in rotation, so this finds one of the oldest.
static void release_one(void) {
  gy_chunk *chunk;
  do
    chunk = &gy_store->chunks[next_to_release++ % gy_store->chunk_count];
  while (!(chunk->flags & GY_CHUNK_KEPT));
  chunk->flags &= ~GY_CHUNK_KEPT;
  kept_chunks--;
  gy_store->has_unkept_findings = true;
}

static void keep(gy_chunk *chunk) {
  assert(!(chunk->flags & GY_CHUNK_IN_PLACE));
  if (!(chunk->flags & GY_CHUNK_KEPT)) {
    if (kept_chunks >= chunk_capacity / 2)
      release_one();
    chunk->flags |= GY_CHUNK_KEPT;
    kept_chunks++;
  }
  count_change(&gy_store->totals.keeps);
}

void gy_store_keep_chunk(gy_chunk *chunk) {
  pthread_mutex_lock(&lock);
  keep(chunk);
  pthread_mutex_unlock(&lock);
}

void gy_store_keep(const gy_thread_state *thread, double since_us) {
  pthread_mutex_lock(&lock);
  for (gy_chunk *chunk = gy_store->chunks; chunk < gy_store->chunks + gy_store->chunk_count;
       chunk++) {
    if (chunk->thread != thread - gy_store->threads || chunk->flags & GY_CHUNK_IN_PLACE ||
        chunk->count == 0)
      continue;
    const gy_event *last = &chunk->events[chunk->count - 1];
    if (last->start_us + last->duration_us >= since_us)
      keep(chunk);
  }
  pthread_mutex_unlock(&lock);
}
