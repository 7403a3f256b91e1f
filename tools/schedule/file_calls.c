// The calls to the file system: what each touches, and where others may come between two of them.
#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "record/job_name.h"
#include "schedule/ownership.h"
#include "schedule/scheduler.h"

enum {
  KNOWN_DESCRIPTORS = 4096
};

// A hash of each open file's path.
static _Atomic uint32_t paths[KNOWN_DESCRIPTORS];

static bool changes_a_file(const uv_fs_t *req) {
  switch (req->fs_type) {
  case UV_FS_OPEN: return req->flags & (O_CREAT | O_TRUNC);
  case UV_FS_WRITE: return req->file > STDERR_FILENO;
  case UV_FS_ACCESS:
  case UV_FS_CLOSE:
  case UV_FS_CLOSEDIR:
  case UV_FS_FSTAT:
  case UV_FS_LSTAT:
  case UV_FS_OPENDIR:
  case UV_FS_READ:
  case UV_FS_READDIR:
  case UV_FS_READLINK:
  case UV_FS_REALPATH:
  case UV_FS_SCANDIR:
  case UV_FS_STAT:
  case UV_FS_STATFS: return false;
  default: return true;
  }
}

// These are known by a descriptor.
static bool is_by_descriptor(const uv_fs_t *req) {
  return req->fs_type == UV_FS_READ || req->fs_type == UV_FS_WRITE || req->fs_type == UV_FS_FSTAT ||
         req->fs_type == UV_FS_FTRUNCATE;
}

// `how` is r to read, w to write, l to list a folder, or c to change one of its entries.
static void add_touch(char touches[GY_TOUCHES_SIZE], char how, uint32_t path) {
  char touch[16];
  gy_format(touch, sizeof touch, "%c%x,", how, path);
  size_t length = strlen(touches);
  if (path != 0 && strstr(touches, touch) == NULL && length + strlen(touch) < GY_TOUCHES_SIZE - 1)
    memcpy(touches + length, touch, strlen(touch) + 1);
}

static void add_path(char touches[GY_TOUCHES_SIZE], char how, const char *path) {
  add_touch(touches, how, gy_hash_text(0, path));
  char folder[PATH_MAX];
  gy_format(folder, sizeof folder, "%s", path);
  if (how == 'w')
    add_touch(touches, 'c', gy_hash_text(0, dirname(folder)));
}

static void add_touches(char touches[GY_TOUCHES_SIZE], const uv_fs_t *req) {
  char how = changes_a_file(req) ? 'w' : 'r';
  if (req->fs_type == UV_FS_SCANDIR || req->fs_type == UV_FS_OPENDIR)
    how = 'l';
  if (req->new_path != NULL)
    add_path(touches, 'w', req->new_path);
  if (req->path != NULL)
    add_path(touches, req->new_path == NULL || req->fs_type == UV_FS_RENAME ? how : 'r', req->path);
  else if (is_by_descriptor(req) && req->file >= 0 && req->file < KNOWN_DESCRIPTORS)
    add_touch(touches, how, paths[req->file]);
}

static void offer_gap(gy_job_note *job, const char *kind) {
  if (job->calls++ == 0 || job->site.is_harness)
    return;
  char event[GY_NAME_SIZE];
  gy_format(event, sizeof event, "%s.%u", job->name, job->calls);
  gy_choice choice;
  if (gy_choose(job->scope, "call", event, &choice))
    gy_pause_running_job(event);
  else
    gy_log_step(job->scope, (gy_step){"call", event, kind, "gap", .cause = job->name});
}

void gy_file_calls_within(void) {
  if (gy_running_job() != NULL)
    offer_gap(gy_running_job(), "write");
}

// A call that blocks the loop can be overtaken only by another thread or process.
static void before_blocking_call(const uv_fs_t *req) {
  char touches[GY_TOUCHES_SIZE] = "", event[GY_NAME_SIZE];
  bool is_of_package = req->path != NULL && gy_is_installed(req->path, strlen(req->path));
  if (gy_self->scope->is_verbose && !is_of_package)
    add_touches(touches, req);
  gy_site site = {.is_harness = true};
  if (changes_a_file(req) && gy_has_company())
    site = gy_present_site();
  if (!site.is_harness) {
    gy_name_next(event, gy_file_operation_name(req), &site);
    gy_time_offer_pause(gy_file_operation_name(req), event, touches);
  } else if (touches[0] != '\0') {
    gy_log_step(gy_self->scope, (gy_step){"touch", .cause = gy_self->cause, .touches = touches});
  }
}

int gy_file_calls_before(uv_fs_t *req) {
  gy_job_note *job = gy_running_job();
  gy_file_times_note_present();
  // Nobody can tell when a descriptor is closed.
  if (job != NULL && req->fs_type != UV_FS_CLOSE)
    offer_gap(job, gy_file_operation_name(req));
  if (job != NULL && job->scope->is_verbose)
    add_touches(job->touches, req);
  if (gy_is_varying())
    before_blocking_call(req);
  if (changes_a_file(req))
    gy_file_times_await_tick();
  return gy_fault_at_file_call(req);
}

void gy_file_calls_after(uv_fs_t *req) {
  if (req->fs_type == UV_FS_OPEN && req->result >= 0 && req->result < KNOWN_DESCRIPTORS)
    paths[req->result] = gy_hash_text(0, req->path);
  // What follows an error is the less travelled path, and so the likelier to hide a race.
  gy_job_note *job = gy_running_job();
  if (job != NULL && req->result < 0 && job->touches[0] != '\0')
    add_touch(job->touches, 'e', 1);
  gy_file_times_after_call(req);
}
