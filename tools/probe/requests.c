#include "probe/requests.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
  SITES = 8,
  SUSPECT_ROUTES = 64,
  SLOW_US = 500000, // as in tools/trace/findings/request.js
  SHORTEST_WAIT_US = 100,
  SHORTEST_DEADLINE_MS = 1000,
  LONG_DEADLINE_MS = 5000,
  OPEN_REQUESTS_CHECKED = 4,
  ID_SLOTS = 4096,
  ID_SERIALS = 1 << 19, // which leaves the top bit to the ids of awaits
};

static_assert((int)GY_TABLE_SLOTS <= ID_SLOTS, "an id holds the index of its slot");

typedef struct {
  gyre_text origin, promise;
  uint32_t count, overlapping;
  float total_us;
} site;

// What the record has no room for, by slot.
typedef struct {
  uv_handle_t *connection;
  uint32_t shape;
  bool is_suspect, has_raced;
  gyre_text last_site;
  double resumed_us, deadline_us;
  site sites[SITES];
} details;

static _Thread_local details *details_by_chunk[GY_TABLE_CHUNKS];
static _Thread_local uint32_t serial, open_suspects, suspect_shapes[SUSPECT_ROUTES];
static _Thread_local double last_arrival_us;
static bool has_served;

bool probe_has_served(void) {
  return __atomic_load_n(&has_served, __ATOMIC_RELAXED);
}

static details *details_of(uint32_t id) {
  uint32_t index = id % ID_SLOTS;
  return &details_by_chunk[index / GY_EVENTS_PER_CHUNK][index % GY_EVENTS_PER_CHUNK];
}

// Null if it has ended.
static gy_event *find(const gy_recorder *recorder, uint32_t id) {
  if (recorder == NULL || id == 0 || id % ID_SLOTS >= recorder->requests.slots)
    return NULL;
  gy_event *slot = gy_table_at(&recorder->requests, id % ID_SLOTS);
  return slot->type != GY_EVENT_NONE && slot->request.id == id ? slot : NULL;
}

bool probe_is_open(const gy_recorder *recorder, uint32_t id) {
  return find(recorder, id) != NULL;
}

// Equal for routes that differ only in segments with digits, which are mostly ids.
static uint32_t shape_of(const char *route) {
  uint32_t hash = 1;
  for (size_t length; *route != '\0'; route += length + (route[length] == '/')) {
    length = strcspn(route, "/");
    for (size_t i = 0; i < length && strcspn(route, "0123456789") >= length; i++)
      hash = hash * 31 + (uint8_t)route[i];
  }
  return hash;
}

static bool is_slow(const gy_event *request, double now_us) {
  return now_us - request->start_us >= MAX(SLOW_US, gy_record_options.stall_us);
}

static void record_slow(gy_recorder *recorder, gy_event request, const details *more) {
  bool has_waits = more->sites[0].count > 0;
  // Without promises, a long poll shows by being answered from a timer or by another request.
  uint32_t answerer = recorder->context.request;
  bool is_woken =
      answerer != request.request.id && (answerer != 0 || recorder->state->phase != GY_PHASE_POLL);
  bool beat_deadline = request.start_us + request.duration_us < more->deadline_us;
  request.request.is_parked |= (!has_waits && is_woken) || (beat_deadline && !more->has_raced);
  if (request.request.is_parked && request.request.is_followed)
    return;
  suspect_shapes[more->shape % SUSPECT_ROUTES] = more->shape;
  // The next one like it will be followed, and tell more.
  if (!request.request.is_followed && !more->is_suspect)
    return;
  for (const site *each = more->sites; each < more->sites + SITES && each->count > 0; each++)
    gy_record_finding(recorder, &(gy_event){request.start_us, each->total_us,
                                            .origin = each->origin, .type = GY_EVENT_REQUEST_WAIT,
                                            .request_wait = {request.request.id, each->count,
                                                             each->overlapping, each->promise}});
  gy_record_finding(recorder, &request);
}

static void forget(gy_event *slot) {
  details *more = details_of(slot->request.id);
  if (more->connection != NULL) {
    gy_notes_of_handle(more->connection)->request = 0;
    gy_notes_of_handle(more->connection)->route = 0;
  }
  open_suspects -= more->is_suspect;
  slot->type = GY_EVENT_NONE;
}

static void end(uint32_t id, bool is_abandoned) {
  gy_recorder *recorder = gy_this_recorder();
  gy_event *slot = find(recorder, id);
  if (slot == NULL)
    return;
  double now_us = gy_record_now_us();
  slot->duration_us = now_us - slot->start_us;
  slot->request.is_abandoned = is_abandoned;
  // What an abandoned request was waiting for is pending still.
  for (uint32_t i = 0; is_abandoned && is_slow(slot, now_us) && i < recorder->awaits.slots; i++) {
    const gy_event *await = gy_table_at(&recorder->awaits, i);
    if (await->type != GY_EVENT_NONE && await->await.request == id)
      probe_charge_wait(recorder, await);
  }
  if (is_slow(slot, now_us) && !(is_abandoned && details_of(id)->sites[0].count == 0))
    record_slow(recorder, *slot, details_of(id));
  forget(slot);
}

void probe_response(uint32_t id) {
  end(id, false);
}

static void on_connection_closed(uint32_t id) {
  end(id, true);
}

// A request that never ends makes its route a suspect too.
static void check_open_requests(const gy_table *table, double now_us) {
  static _Thread_local uint32_t next;
  for (int i = 0; i < OPEN_REQUESTS_CHECKED; i++) {
    const gy_event *slot = gy_table_at(table, next++ % table->slots);
    if (slot->type != GY_EVENT_NONE && is_slow(slot, now_us) && !slot->request.is_parked) {
      uint32_t shape = details_of(slot->request.id)->shape;
      suspect_shapes[shape % SUSPECT_ROUTES] = shape;
    }
  }
}

static pthread_key_t exit_key;

static void free_details(void *unused) {
  for (int i = 0; i < GY_TABLE_CHUNKS; i++)
    free(details_by_chunk[i]);
}

static void make_exit_key(void) {
  pthread_key_create(&exit_key, free_details);
}

static details *new_details(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, make_exit_key);
  pthread_setspecific(exit_key, details_by_chunk);
  return calloc(GY_EVENTS_PER_CHUNK, sizeof(details));
}

static int claim(gy_recorder *recorder) {
  int index = gy_table_claim(recorder, &recorder->requests);
  details **chunk = &details_by_chunk[MAX(index, 0) / GY_EVENTS_PER_CHUNK];
  if (*chunk == NULL)
    *chunk = new_details();
  return *chunk != NULL ? index : -1;
}

// Of a pipeline, only the latest request is followed.
static void attach_connection(gy_recorder *recorder, const gy_event *request) {
  gy_handle_notes *notes = gy_notes_of_handle(recorder->reading);
  gy_event *earlier = find(recorder, notes->request);
  if (earlier != NULL)
    forget(earlier);
  notes->request = request->request.id;
  notes->route = request->name;
  recorder->connection_closed = on_connection_closed;
}

uint32_t probe_request(const char *method, const char *target) {
  gy_recorder *recorder = gy_this_recorder();
  __atomic_store_n(&has_served, true, __ATOMIC_RELAXED);
  int index = recorder != NULL && recorder->reading != NULL ? claim(recorder) : -1;
  if (index < 0)
    return 0;
  // A proxy is sent whole URLs, which may hold a password; a query may hold anything.
  const char *host = target[0] != '/' ? strstr(target, "://") : NULL;
  target = host != NULL ? strchrnul(host + strlen("://"), '/') : target;
  char route[128];
  snprintf(route, sizeof route, "%s %.*s", method, (int)strcspn(target, "?#"), target);

  uint32_t id = (serial++ % (ID_SERIALS - 1) + 1) * ID_SLOTS + index, shape = shape_of(route);
  double now_us = last_arrival_us = gy_record_now_us();
  check_open_requests(&recorder->requests, now_us);
  bool is_suspect = suspect_shapes[shape % SUSPECT_ROUTES] == shape;
  open_suspects += is_suspect;
  *details_of(id) = (details){recorder->reading, shape, is_suspect, .resumed_us = now_us};
  gy_event *slot = gy_table_at(&recorder->requests, index);
  gy_table_fill(slot, (gy_event){now_us, .name = gy_store_passing_text(route, sizeof route),
                                 .type = GY_EVENT_REQUEST, .request = {id, .is_followed = true}});
  attach_connection(recorder, slot);
  probe_enter_request(recorder, id);
  return id;
}

void probe_enter_request(gy_recorder *recorder, uint32_t id) {
  const gy_event *request = find(recorder, id);
  recorder->context.request = request != NULL ? id : 0;
  recorder->context.route = request != NULL ? request->name : 0;
  gy_event *outermost = &recorder->spans[0].event;
  if (recorder->depth > 0 && outermost->type == GY_EVENT_CALL && outermost->call.route == 0)
    outermost->call.route = recorder->context.route;
}

gyre_text probe_last_site(const gy_recorder *recorder) {
  uint32_t id = recorder->context.request;
  return find(recorder, id) != NULL ? details_of(id)->last_site : 0;
}

void probe_note_site(const gy_recorder *recorder, gyre_text origin) {
  if (find(recorder, recorder->context.request) != NULL)
    details_of(recorder->context.request)->last_site = origin;
}

probe_use probe_promise_use(const gy_recorder *recorder) {
  uint32_t id = recorder->context.request;
  return find(recorder, id) != NULL && details_of(id)->is_suspect ? PROBE_SUSPECTS : PROBE_PROMISES;
}

bool probe_has_suspects(void) {
  return open_suspects > 0;
}

void probe_lose_track(gy_recorder *recorder, uint32_t id) {
  recorder->state->flags |= GY_THREAD_IS_SAMPLED;
  gy_event *request = find(recorder, id);
  if (request != NULL)
    request->request.is_followed = false;
  for (uint32_t i = 0; id == 0 && i < recorder->requests.slots; i++)
    gy_table_at(&recorder->requests, i)->request.is_followed = false;
}

// The time since the request last ran goes to the wait that ends it: of nested ones, the innermost.
void probe_charge_wait(gy_recorder *recorder, const gy_event *await) {
  gy_event *request = find(recorder, await->await.request);
  if (request == NULL)
    return;
  details *more = details_of(await->await.request);
  double now_us = gy_record_now_us(), wait_us = now_us - MAX(more->resumed_us, await->start_us);
  bool overlaps = await->start_us < more->resumed_us;
  more->resumed_us = now_us;
  if (wait_us < SHORTEST_WAIT_US)
    return;
  // Woken by the arrival of another request, as no wait for a pool or a server is.
  request->request.is_parked |= wait_us >= SLOW_US && recorder->depth > 0 &&
                                last_arrival_us >= recorder->spans[0].event.start_us;
  site *chosen = more->sites;
  for (site *each = more->sites; each < more->sites + SITES && chosen->origin != await->origin;
       each++) {
    if (each->origin == await->origin || each->total_us < chosen->total_us)
      chosen = each;
  }
  if (chosen->origin != await->origin)
    *chosen = (site){.origin = await->origin};
  chosen->promise = await->await.promise;
  chosen->count++;
  chosen->overlapping += overlaps;
  chosen->total_us += wait_us;
}

void probe_note_deadline(double delay_ms) {
  gy_recorder *recorder = delay_ms >= SHORTEST_DEADLINE_MS ? gy_this_recorder() : NULL;
  gy_event *request = recorder != NULL ? find(recorder, recorder->context.request) : NULL;
  if (request == NULL)
    return;
  details *more = details_of(request->request.id);
  // A timer may fire a millisecond early.
  more->deadline_us = gy_record_now_us() + (delay_ms - 2) * 1e3;
  request->request.is_parked = delay_ms >= LONG_DEADLINE_MS && !more->has_raced;
}

void probe_note_race(gy_recorder *recorder) {
  gy_event *request = find(recorder, recorder->context.request);
  if (request == NULL)
    return;
  details_of(request->request.id)->has_raced = true;
  request->request.is_parked = false;
}
