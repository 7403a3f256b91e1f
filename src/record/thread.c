// Each thread's recorder, and the plain facts that it gathers.
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/libc.h"
#include "os/clock.h"
#include "os/library.h"
#include "record/notice.h"
#include "record/recorder.h"

enum {
  USAGE_INTERVAL_US = 1000
};

gyre_record_options gy_record_options;
_Atomic bool gy_record_is_of_engine;

static _Thread_local gy_recorder *this_recorder GY_INITIAL_EXEC;
static _Thread_local bool has_no_room;
static pthread_key_t exit_key;

double gy_record_now_us(void) {
  return (double)(GY_IS_STEERED ? gy_steering->flowing_ns() : gy_now_ns()) / GY_NS_PER_US;
}

static void on_thread_exit(void *value) {
  gy_recorder *recorder = value;
  if (gy_store != NULL) {
    if (recorder->chunk != NULL)
      gy_store_close_chunk(recorder->chunk);
    if (recorder->snapshot != NULL)
      gy_store_close_chunk(recorder->snapshot);
    // A job that is still queued would write to its slot, so those chunks stay. Pairs with
    // gy_record_job().
    if (__atomic_load_n(&gy_store->queued_jobs, __ATOMIC_ACQUIRE) == 0)
      gy_table_close(&recorder->queued_jobs);
    gy_table_close(&recorder->tallies);
    gy_table_close(&recorder->requests);
    gy_table_close(&recorder->awaits);
    gy_store_end_thread(recorder->state);
  }
  free(recorder->file_origins);
  this_recorder = NULL;
  has_no_room = true;
  free(recorder);
}

// An empty file tells the tool, since a full disk and any limit on sizes still allow that.
static void tell_failure(int error) {
  char path[PATH_MAX];
  int length = snprintf(path, sizeof path, "%s/%.200s.%s.unrecorded", gy_record_options.folder,
                        program_invocation_short_name, uv_err_name(error));
  if (length < PATH_MAX && (mknod(path, S_IFREG | S_IRUSR | S_IWUSR, 0) == 0 || errno == EEXIST))
    return;
  // Only a program that asked for the record itself is told.
  if (!gy_notice_shut_out(-error))
    fprintf(stderr, "gyre: cannot record in %s: %s\n", gy_record_options.folder,
            uv_strerror(error));
}

static void open_store(void) {
  int error = -pthread_key_create(&exit_key, on_thread_exit);
  if (error == 0)
    error = gy_store_open(&gy_record_options, gy_record_now_us());
  if (error != 0)
    tell_failure(error);
}

// The file is made at the first event, so that programs without a loop leave none.
static gy_recorder *start_recorder(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (gy_record_options.folder == NULL)
    return NULL;
  pthread_once(&once, open_store);
  if (gy_store == NULL)
    return NULL;
  gy_thread_state *state = has_no_room ? NULL : gy_store_add_thread();
  // Not from the program's allocator, which may count what the library holds.
  this_recorder = state != NULL ? calloc(1, sizeof *this_recorder) : NULL;
  has_no_room = this_recorder == NULL;
  if (has_no_room) {
    __atomic_add_fetch(&gy_store->dropped_events, 1, __ATOMIC_RELAXED);
    return NULL;
  }
  this_recorder->state = state;
  pthread_setspecific(exit_key, this_recorder);
  return this_recorder;
}

gy_recorder *gy_this_recorder(void) {
  gy_recorder *recorder = this_recorder;
  return recorder != NULL && gy_store != NULL ? recorder : start_recorder();
}

void gy_record_event(gy_recorder *recorder, const gy_event *event) {
  assert(recorder == this_recorder); // a chunk has one writer
  assert(event->type != GY_EVENT_NONE);
  gy_chunk *chunk = recorder->chunk;
  if (chunk == NULL || chunk->count == GY_EVENTS_PER_CHUNK ||
      chunk->output_base != recorder->output_base) {
    if (chunk != NULL)
      gy_store_close_chunk(chunk);
    recorder->chunk = chunk = gy_store_add_chunk(recorder->state, 0, recorder->output_base);
    if (chunk == NULL) {
      __atomic_add_fetch(&gy_store->dropped_events, 1, __ATOMIC_RELAXED);
      return;
    }
  }
  assert(chunk->count < GY_EVENTS_PER_CHUNK);
  chunk->events[chunk->count] = *event;
  chunk->events[chunk->count].phase = recorder->state->phase;
  // A tool reads the count, and then that many events.
  __atomic_store_n(&chunk->count, chunk->count + 1, __ATOMIC_RELEASE);
}

void gy_record_finding(gy_recorder *recorder, const gy_event *event) {
  gy_record_event(recorder, event);
  if (recorder->chunk != NULL)
    gy_store_keep_chunk(recorder->chunk);
}

gy_usage gy_record_usage(gy_recorder *recorder, double now_us) {
  if (now_us - recorder->usage.at_us >= USAGE_INTERVAL_US) {
    struct timespec cpu = {0};
    struct rusage usage = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
    getrusage(RUSAGE_THREAD, &usage);
    recorder->usage = (gy_usage){now_us, cpu.tv_sec * 1e6 + cpu.tv_nsec / 1e3,
                                 usage.ru_nvcsw - recorder->polls_that_slept};
  }
  return recorder->usage;
}

void gy_record_charge(gy_event *event, gy_usage before, gy_usage after) {
  // The readings are too coarse for anything shorter.
  if (event->duration_us < USAGE_INTERVAL_US) {
    event->timed.cpu_us = event->duration_us;
    return;
  }
  event->timed.cpu_us = MIN(after.cpu_us - before.cpu_us, event->duration_us);
  event->timed.slept = after.sleeps > before.sleeps;
}

// "@ADDRESS FILE", which the report looks up in the file's symbols.
static gyre_text describe_function(void (*function)(void)) {
  gy_file_address place = gy_file_address_of((uintptr_t)function);
  char path[PATH_MAX], text[PATH_MAX + 32];
  if (place.path == NULL || realpath(place.path, path) == NULL)
    return 0;
  return gy_store_text(text, snprintf(text, sizeof text, "@%zx %s", place.address, path));
}

gyre_text gy_record_symbol(gy_recorder *recorder, void (*function)(void)) {
  // An engine's own C++ says nothing of the program, also on a thread that it has yet to attach.
  if (gy_record_is_of_engine)
    return 0;
  size_t first = (uintptr_t)function / 16;
  for (size_t i = first; i < first + GY_SYMBOL_CACHE_SIZE; i++) {
    __typeof__(*recorder->symbols) *known = &recorder->symbols[i % GY_SYMBOL_CACHE_SIZE];
    if (known->function == NULL) {
      known->function = function;
      known->name = describe_function(function);
    }
    if (known->function == function)
      return known->name;
  }
  memset(recorder->symbols, 0, sizeof recorder->symbols);
  return describe_function(function);
}

gyre_text gy_record_origin(gy_recorder *recorder, gy_origin_use use) {
  recorder->origin_use = use;
  if (recorder->engine != NULL)
    return recorder->engine->origin();
  return recorder->depth > 0 ? recorder->state->name : 0;
}

void gy_record_duration(uint64_t *histogram, double duration_us, bool is_shared) {
  int bucket = 0;
  while (bucket < GY_HISTOGRAM_SIZE - 2 && duration_us > GY_HISTOGRAM_FIRST_US << bucket)
    bucket++;
  uint64_t *sum = &histogram[GY_HISTOGRAM_SIZE - 1], whole_us = (uint64_t)(2 * duration_us + 1) / 2;
  if (is_shared) {
    __atomic_add_fetch(&histogram[bucket], 1, __ATOMIC_RELAXED);
    __atomic_add_fetch(sum, whole_us, __ATOMIC_RELAXED);
  } else {
    histogram[bucket]++;
    *sum += whole_us;
  }
}
