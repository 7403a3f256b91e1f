// Stacks and samples from stock Node. While a loop is held up, a watchdog thread interrupts its
// engine, which then reads its own stack. That gives lines and columns, and costs a healthy loop
// nothing. For a profile it does so whenever the loop works.
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "base/list.h"
#include "probe/node_api.h"
#include "probe/sites.h"
#include "probe/ticker.h"
#include "record/recorder.h"
#include "schedule/ownership.h"

enum {
  ALL_DETAILS_OF_ALL_CONTEXTS = 0x17f, // v8::StackTrace::StackTraceOptions
  PAUSES = 0x7,                        // v8::GCType: the minor and the full collections
  SEEN_MODULES = 512,
  NEW_MODULES = 64,
};

typedef struct {
  gy_list link;
  napi_env env; // null unless it is attached
  v8_isolate *isolate;
  const gy_recorder *recorder;
  atomic_bool is_interrupted;
  bool is_reading;
  double collecting_since_us;
  uint32_t seen_modules[SEEN_MODULES]; // by the numbers of their texts
  gyre_text new_modules[NEW_MODULES];
  int new_module_count;
} engine;

static _Thread_local engine own;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static gy_list sampled = {&sampled, &sampled};

static size_t read_text(napi_value value, char *text, size_t size) {
  size_t length = 0;
  if (value != NULL)
    napi_get_value_string_utf8(own.env, value, text, size, &length);
  text[length] = '\0';
  return length;
}

static void note_module(const char *url, size_t length) {
  if ((url[0] != '/' && strncmp(url, "file:", strlen("file:")) != 0) ||
      gy_is_installed(url, length))
    return;
  gyre_text text = gy_store_text(url, length);
  gyre_text *seen = &own.seen_modules[text % SEEN_MODULES];
  if (*seen != text && text < GY_RECORD_LASTING_BYTES && own.new_module_count < NEW_MODULES)
    own.new_modules[own.new_module_count++] = *seen = text;
}

napi_value probe_take_module(napi_env env, napi_callback_info info) {
  gyre_text text = own.new_module_count > 0 ? own.new_modules[--own.new_module_count] : 0;
  napi_value url = NULL;
  napi_create_string_utf8(env, text != 0 ? gy_store->texts + text : "", SIZE_MAX, &url);
  return url;
}

static bool add_frame(probe_stack *stack, napi_value frame) {
  char name[128], file[PATH_MAX];
  size_t length = read_text(v8_frame_script(frame), file, sizeof file);
  read_text(v8_frame_name(frame), name, sizeof name);
  // Finding the line makes V8 index the whole script.
  bool needs_line = stack->site == NULL && strncmp(file, "node:", strlen("node:")) != 0;
  if (needs_line)
    note_module(file, length);
  v8_location at = needs_line ? v8_frame_location(frame) : (v8_location){-1, -1};
  return probe_stack_add(stack, &(probe_frame){name, file, length, at.line + 1, at.column + 1});
}

// A handle may be made by a finalizer, while nothing may be allocated.
static void walk(probe_stack *stack) {
  if (own.env == NULL || own.is_reading || own.collecting_since_us != 0 ||
      !v8_is_in_context(own.isolate))
    return;
  own.is_reading = true;
  napi_handle_scope scope = NULL;
  napi_open_handle_scope(own.env, &scope);
  napi_value frames = v8_current_stack(own.isolate, stack->limit, ALL_DETAILS_OF_ALL_CONTEXTS);
  int count = v8_frame_count(frames);
  for (int i = 0; i < count && add_frame(stack, v8_frame_at(frames, own.isolate, i));)
    i++;
  napi_close_handle_scope(own.env, scope);
  own.is_reading = false;
}

static void on_interrupt(v8_isolate *isolate, void *unused) {
  own.is_interrupted = false;
  if (own.env != NULL && !own.is_reading)
    probe_sample();
}

static void interrupt(engine *target) {
  if (!atomic_exchange(&target->is_interrupted, true))
    v8_request_interrupt(target->isolate, on_interrupt, NULL);
}

static void interrupt_held_loops(void) {
  pthread_mutex_lock(&lock);
  GY_LIST_EACH(link, &sampled) {
    engine *each = GY_OWNER(link, engine, link);
    if (gy_record_wants_sample(each->recorder))
      interrupt(each);
  }
  pthread_mutex_unlock(&lock);
}

static double heap_bytes(void) {
  v8_heap_statistics heap = {0};
  v8_get_heap_statistics(own.isolate, &heap);
  return heap.used;
}

static void before_collection(v8_isolate *isolate, int type, int flags, void *data) {
  own.collecting_since_us = gy_record_now_us();
}

static void after_collection(v8_isolate *isolate, int type, int flags, void *data) {
  if (gy_list_is_linked(&own.link) && own.collecting_since_us != 0 &&
      probe_collection(own.collecting_since_us, heap_bytes))
    interrupt(&own);
  own.collecting_since_us = 0;
}

static void detach(void *unused) {
  pthread_mutex_lock(&lock);
  gy_list_remove(&own.link);
  pthread_mutex_unlock(&lock);
  own.env = NULL;
  gy_schedule_end_worker();
}

static void start_watchdog(void) {
  probe_start_ticker(interrupt_held_loops);
}

bool probe_attach_v8(napi_env env, bool samples) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (!v8_current_isolate || !v8_is_in_context || !v8_request_interrupt ||
      !v8_get_heap_statistics || !v8_add_gc_prologue || !v8_add_gc_epilogue || !v8_current_stack ||
      !v8_frame_count || !v8_frame_at || !v8_frame_name || !v8_frame_script || !v8_frame_location)
    return false;
  own.recorder = gy_this_recorder();
  if (own.env != NULL)
    return true;
  own.env = env;
  own.isolate = v8_current_isolate();
  gy_list_init(&own.link);
  probe_set_walker(walk);
  napi_add_env_cleanup_hook(env, detach, NULL);
  v8_add_gc_prologue(own.isolate, before_collection, NULL, PAUSES);
  v8_add_gc_epilogue(own.isolate, after_collection, NULL, PAUSES);
  if (!samples || own.recorder == NULL)
    return true;
  pthread_once(&once, start_watchdog);
  pthread_mutex_lock(&lock);
  gy_list_append(&sampled, &own.link);
  pthread_mutex_unlock(&lock);
  return true;
}
