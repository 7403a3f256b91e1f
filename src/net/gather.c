// The opt-in mode in which a turn's socket writes are made together, in its next pending phase.
#include <gyre.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/list.h"
#include "loop/part.h"
#include "loop/state.h"
#include "loop/watcher.h"
#include "net/stream.h"

typedef struct {
  gy_watcher watcher;
  bool is_on;
  unsigned count;
  uv_stream_t *streams[GY_MAX_TRANSFERS];
} gathering;

static bool is_on_by_default;

// The one loop for which this thread holds writes. It does so only inside uv_run(), so the loop
// cannot have moved to another thread.
static _Thread_local uv_loop_t *held_loop;

static uv_write_t *first_write(const uv_stream_t *stream) {
  return GY_OWNER(stream->unsent_writes.next, uv_write_t, link);
}

void gy_gather_flush(uv_loop_t *loop) {
  gathering *part = gy_loop_part(loop, GY_PART_GATHERED_WRITES);
  gy_transfer transfers[GY_MAX_TRANSFERS];
  for (unsigned i = 0; i < part->count; i++) {
    const uv_write_t *req = first_write(part->streams[i]);
    transfers[i] = (gy_transfer){
        GY_TRANSFER_SEND,
        part->streams[i]->io_watcher.fd,
        {.msg_iov = (struct iovec *)req->unsent, .msg_iovlen = MIN(req->unsent_count, IOV_MAX)},
        0,
        0};
  }
  gy_loop_transfer(loop, transfers, part->count);
  for (unsigned i = 0; i < part->count; i++) {
    uv_stream_t *stream = part->streams[i];
    stream->flags &= ~GY_STREAM_GATHERED;
    // Writes that queued behind the first would have been tried by now, too.
    if (gy_stream_account(stream, first_write(stream), transfers[i].result) >= 0 ||
        stream->write_queue_size > 0)
      gy_stream_write_unsent(stream);
  }
  part->count = 0;
  if (held_loop == loop)
    held_loop = NULL;
}

void gy_gather_flush_thread(void) {
  if (held_loop != NULL)
    gy_gather_flush(held_loop);
}

static void on_pending(uv_loop_t *loop, gy_watcher *watcher, unsigned events) {
  gy_gather_flush(loop);
}

static int open_part(uv_loop_t *loop, void *state) {
  gathering *part = state;
  gy_watcher_init(&part->watcher, on_pending);
  part->is_on = is_on_by_default;
  gy_state(loop)->before_return = gy_gather_flush_thread;
  return 0;
}

static const gy_part_type part_type = {
    .id = GY_PART_GATHERED_WRITES, .size = sizeof(gathering), .open = open_part};

bool gy_gather_applies(const uv_stream_t *stream) {
  if (stream->type != UV_TCP || !(stream->flags & GY_STREAM_SOCKET) ||
      stream->flags & GY_STREAM_BLOCKS)
    return false;
  if (is_on_by_default)
    gy_loop_need_part(stream->loop, &part_type);
  const gathering *part = gy_loop_part(stream->loop, part_type.id);
  return part != NULL && part->is_on && gy_state(stream->loop)->is_running;
}

void gy_gather(uv_stream_t *stream) {
  gathering *part = gy_loop_part(stream->loop, part_type.id);
  if (held_loop != stream->loop)
    gy_gather_flush_thread();
  held_loop = stream->loop;
  stream->flags |= GY_STREAM_GATHERED;
  part->streams[part->count++] = stream;
  gy_watcher_defer(stream->loop, &part->watcher);
  if (part->count == GY_MAX_TRANSFERS)
    gy_gather_flush(stream->loop);
}

int gyre_gather_writes(uv_loop_t *loop, int enable) {
  int error = gy_loop_need_part(loop, &part_type);
  if (error == 0)
    ((gathering *)gy_loop_part(loop, part_type.id))->is_on = enable;
  return error;
}

__attribute__((constructor)) static void read_setting(void) {
  const char *setting = getenv("GYRE_GATHER_WRITES");
  is_on_by_default = setting != NULL && strcmp(setting, "1") == 0;
  // Writes that a child inherited would be made twice.
  pthread_atfork(gy_gather_flush_thread, NULL, NULL);
}

__attribute__((destructor)) static void flush_at_exit(void) {
  gy_gather_flush_thread();
}
