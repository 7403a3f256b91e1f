// Reads that the page cache can answer need no thread. A turn's worth is made in one go, by calls
// that fail rather than wait; whatever they leave undone goes to the pool.
#include "base/error.h"
#include "base/list.h"
#include "fs/request.h"
#include "loop/handle.h"
#include "loop/part.h"
#include "loop/watcher.h"
#include "pool/pool.h"
#include "pool/workers.h"

enum {
  // What the loop's own thread may copy in one turn: about a tenth of a millisecond's worth.
  BYTES_PER_TURN = 1 << 20
};

typedef struct {
  gy_watcher watcher;
  gy_list finished; // requests, by the link of their unused job
  uv_fs_t *waiting[GY_MAX_READS];
  unsigned count;
  size_t bytes;
} turn_reads;

// Pipes and terminals lose data to a read that is tried twice, and direct reads always wait.
static bool is_cached_file(int fd) {
  struct statx status;
  return statx(fd, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_TYPE, &status) == 0 &&
         S_ISREG(status.stx_mode) && !(fcntl(fd, F_GETFL) & O_DIRECT);
}

static void finish(turn_reads *part, uv_fs_t *req, ssize_t result) {
  req->result = result;
  gy_list_append(&part->finished, &req->job.link);
}

static void send_to_pool(turn_reads *part, uv_fs_t *req) {
  int error = gy_fs_send_to_pool(req);
  if (error == 0)
    gy_request_end(req->loop); // the job now keeps the loop alive
  else
    finish(part, req, req->u.bytes_read > 0 ? (ssize_t)req->u.bytes_read : error);
}

// Returns whether the request needs another try. A short read may mean the end of the file or
// the end of what is cached, and only reading on can tell which.
static bool account(turn_reads *part, uv_fs_t *req, ssize_t result) {
  if (result < 0) {
    send_to_pool(part, req);
    return false;
  }
  req->u.bytes_read += result;
  req->bufs->base += result;
  req->bufs->len -= result;
  req->offset += req->offset >= 0 ? result : 0;
  if (result > 0 && req->bufs->len > 0)
    return true;
  finish(part, req, req->u.bytes_read);
  return false;
}

static void make_reads(uv_loop_t *loop, turn_reads *part) {
  while (part->count > 0) {
    gy_cached_read reads[GY_MAX_READS];
    unsigned count = part->count;
    for (unsigned i = 0; i < count; i++) {
      const uv_fs_t *req = part->waiting[i];
      reads[i] = (gy_cached_read){req->file, {req->bufs->base, req->bufs->len}, req->offset, 0};
    }
    gy_loop_read_cached(loop, reads, count);
    part->count = 0;
    for (unsigned i = 0; i < count; i++) {
      if (account(part, part->waiting[i], reads[i].result))
        part->waiting[part->count++] = part->waiting[i];
    }
  }
}

static void on_turn(uv_loop_t *loop, gy_watcher *watcher, unsigned events) {
  turn_reads *part = GY_OWNER(watcher, turn_reads, watcher);
  make_reads(loop, part);
  part->bytes = 0;
  gy_list batch;
  gy_list_take(&batch, &part->finished);
  for (gy_list *link; (link = gy_list_shift(&batch)) != NULL;) {
    gy_request_end(loop);
    gy_fs_call_back(GY_OWNER(link, uv_fs_t, job.link));
  }
}

static int open_part(uv_loop_t *loop, void *state) {
  turn_reads *part = state;
  gy_watcher_init(&part->watcher, on_turn);
  gy_list_init(&part->finished);
  return 0;
}

static bool may_join(turn_reads *part, const uv_fs_t *req) {
  if (part->bytes + req->bufs->len > BYTES_PER_TURN)
    return false;
  for (unsigned i = 0; i < part->count; i++) {
    // Two reads at the file's own position could interleave, if the first needs a second try.
    if (part->waiting[i]->file == req->file)
      return req->offset >= 0;
  }
  return is_cached_file(req->file);
}

bool gy_fs_try_cached_read(uv_fs_t *req) {
  static const gy_part_type type = {
      .id = GY_PART_CACHED_READS, .size = sizeof(turn_reads), .open = open_part};
  uv_loop_t *loop = req->loop;
  if (req->nbufs != 1 || req->bufs->len == 0 || req->bufs->len > BYTES_PER_TURN || req->file < 0 ||
      gy_pool_has_file_jobs(loop))
    return false;
  turn_reads *part = gy_loop_part(loop, type.id);
  // Asking means searching the environment, so once has to do for each batch.
  if (part == NULL || part->count == 0) {
    if (gy_workers_are_strict() || gy_loop_need_part(loop, &type) != 0)
      return false;
    part = gy_loop_part(loop, type.id);
  }
  if (!may_join(part, req))
    return false;
  gy_request_begin(loop, req, UV_FS);
  part->bytes += req->bufs->len;
  part->waiting[part->count++] = req;
  if (part->count == GY_MAX_READS)
    make_reads(loop, part);
  gy_watcher_raise(loop, &part->watcher);
  return true;
}

void gy_fs_flush_cached_reads(uv_loop_t *loop) {
  turn_reads *part = gy_loop_part(loop, GY_PART_CACHED_READS);
  if (part != NULL)
    make_reads(loop, part);
}
