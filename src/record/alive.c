// A list of what keeps the loop alive, refreshed often, so that it is there even after a kill.
#include <sys/un.h>

#include "base/list.h"
#include "loop/handle.h"
#include "record/recorder.h"

static bool is_stream(const uv_handle_t *handle) {
  return handle->type == UV_TCP || handle->type == UV_NAMED_PIPE || handle->type == UV_TTY;
}

static bool has_requests(const uv_handle_t *handle) {
  const uv_stream_t *stream = (const uv_stream_t *)handle;
  return is_stream(handle) && (stream->connecting != NULL || stream->write_queue_size > 0);
}

static bool keeps_alive(const uv_handle_t *handle) {
  return (uv_has_ref(handle) && uv_is_active(handle)) || has_requests(handle);
}

// The peer's address, or else our own. The port has a field of its own, so as not to fill the
// texts.
static void describe_socket(int fd, gy_event *event) {
  struct sockaddr_in6 address = {0};
  socklen_t size = sizeof address;
  bool has_peer = getpeername(fd, (struct sockaddr *)&address, &size) == 0;
  char host[INET6_ADDRSTRLEN], text[sizeof host + 8];
  if ((!has_peer && getsockname(fd, (struct sockaddr *)&address, &size) != 0) ||
      uv_ip_name((struct sockaddr *)&address, host, sizeof host) != 0)
    return;
  event->name = gy_store_passing_text(
      text, snprintf(text, sizeof text, "%s %s", has_peer ? "to" : "on", host));
  event->live_handle.port = ntohs(address.sin6_port);
}

static gy_event describe(gy_recorder *recorder, const uv_handle_t *handle, double now_us) {
  const gy_handle_notes *notes = gy_notes_of_handle(handle);
  gy_event event = {now_us, .origin = notes->origin, .type = GY_EVENT_LIVE_HANDLE,
                    .live_handle = {notes->last_reference, .handle_type = handle->type}};
  int fd = -1;
  if (uv_fileno(handle, &fd) == 0)
    event.live_handle.number = fd;
  if (handle->type == UV_TCP || handle->type == UV_UDP)
    describe_socket(fd, &event);
  if (handle->type == UV_PROCESS)
    event.live_handle.number = ((const uv_process_t *)handle)->pid;
  if (handle->type == UV_SIGNAL)
    event.live_handle.number = ((const uv_signal_t *)handle)->signum;
  if (handle->type == UV_TIMER) {
    const uv_timer_t *timer = (const uv_timer_t *)handle;
    event.live_handle.delay_ms =
        MIN(timer->repeat_ms != 0 ? timer->repeat_ms : uv_timer_get_due_in(timer), UINT32_MAX);
    event.name =
        recorder->engine == NULL ? gy_record_symbol(recorder, (void (*)(void))timer->timer_cb) : 0;
  }
  return event;
}

void gy_record_snapshot(gy_recorder *recorder, uv_loop_t *loop, double now_us) {
  recorder->last_snapshot_us = now_us;
  recorder->snapshot_is_stale = false;
  if (recorder->snapshot == NULL)
    recorder->snapshot = gy_store_add_chunk(recorder->state, GY_CHUNK_SNAPSHOT, 0);
  gy_chunk *chunk = recorder->snapshot;
  if (chunk == NULL)
    return;
  static_assert((int)GY_MAX_LIVE_TIMERS < GY_EVENTS_PER_CHUNK, "the timers alone never fill it");
  if (recorder->engine != NULL && recorder->engine->list_timers != NULL)
    recorder->engine->list_timers();

  uint32_t count = 0, timers = MIN(recorder->live_timer_count, GY_MAX_LIVE_TIMERS), handles = 0;
  for (const gyre_task *timer = recorder->live_timers; count < timers; timer++)
    chunk->events[count++] =
        (gy_event){now_us, .name = timer->name, .origin = timer->origin,
                   .type = GY_EVENT_LIVE_TIMER, .live_timer.delay_ms = timer->id};
  // Bounded, so that a server with many connections is not held up. It counts what it skips.
  size_t visits = 16 * GY_EVENTS_PER_CHUNK;
  GY_LIST_EACH(link, &loop->handle_queue) {
    const uv_handle_t *handle = GY_OWNER(link, uv_handle_t, handle_queue);
    if (count == GY_EVENTS_PER_CHUNK || visits-- == 0)
      break;
    handles += uv_has_ref(handle) && uv_is_active(handle);
    if (keeps_alive(handle))
      chunk->events[count++] = describe(recorder, handle, now_us);
  }
  assert(count <= GY_EVENTS_PER_CHUNK);
  __atomic_store_n(&chunk->count, count, __ATOMIC_RELEASE);
  chunk->left_out =
      recorder->live_timer_count - timers + MAX(loop->active_handles, handles) - handles;
}
