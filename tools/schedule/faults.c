// Failed calls, on request. The call is not made: the program is only told that it failed, and only
// with an error that this very call could give.
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "net/stream.h"
#include "record/job_name.h"
#include "record/recorder.h"
#include "schedule/scheduler.h"

// Each list of errors ends with 0.
#define ERRORS(...) ((const int[]){__VA_ARGS__, 0})

enum {
  MAX_ERRORS = 3
};

static int offer(const gy_scope *scope, gy_step step, const int *errors) {
  int allowed[MAX_ERRORS], count = 0;
  char hint[64] = "";
  for (; *errors != 0; errors++) {
    if (gy_plan_find("fault %s", uv_err_name(*errors)) == NULL)
      continue;
    assert(count < MAX_ERRORS);
    allowed[count++] = *errors;
    gy_format(hint + strlen(hint), sizeof hint - strlen(hint), "%s,", uv_err_name(*errors));
  }
  if (count == 0)
    return 0;
  int fault = 0;
  gy_choice choice;
  if (gy_choose(scope, "fault", step.event, &choice)) {
    fault = choice.planned == NULL ? allowed[gy_draw_below(&choice, count)] : 0;
    for (int i = 0; i < count && choice.planned != NULL; i++)
      fault = strcmp(choice.planned, uv_err_name(allowed[i])) == 0 ? allowed[i] : fault;
  }
  if (fault != 0)
    gy_log_departure(scope, "fault", step.event, "%s", uv_err_name(fault));
  step.variation = "fault";
  step.hint = hint;
  gy_log_step(scope, step);
  return fault;
}

static int offer_in_job(const gy_job_note *job, const char *kind, const int *errors) {
  if (job == NULL || job->site.is_harness)
    return 0;
  char event[GY_NAME_SIZE];
  gy_format(event, sizeof event, "%s.%u", job->name, job->calls);
  return offer(job->scope, (gy_step){.event = event, .kind = kind, .origin = job->origin}, errors);
}

static int offer_on_handle(const uv_handle_t *handle, const char *kind, const char *event,
                           const int *errors) {
  return offer(gy_self->scope,
               (gy_step){.event = event, .kind = kind, .origin = gy_note_of(handle)->origin},
               errors);
}

int gy_fault_at_attempt(gy_attempt attempt, uv_handle_t *handle) {
  if (!gy_plan.has_faults)
    return 0;
  if (attempt == GY_ATTEMPT_LOOKUP)
    return offer_in_job(gy_running_job(), "lookup", ERRORS(UV_EAI_AGAIN, UV_EAI_NONAME));
  const gy_handle_note *note = gy_is_varying() ? gy_note_of(handle) : NULL;
  if (note == NULL || note->site.is_harness || gy_is_runners(handle))
    return 0;
  static const char *const kinds[] = {[GY_ATTEMPT_SOCKET] = "socket",
                                      [GY_ATTEMPT_CONNECT] = "connect",
                                      [GY_ATTEMPT_SPAWN] = "spawn"};
  char event[GY_NAME_SIZE];
  gy_format(event, sizeof event, "%s.%s", note->name, kinds[attempt]);
  return offer_on_handle(handle, kinds[attempt], event,
                         ERRORS(attempt == GY_ATTEMPT_CONNECT ? UV_ECONNREFUSED : UV_EMFILE));
}

// The standard streams and a parent's channel are left whole, since the test of a program would
// otherwise end at its first line of output.
int gy_fault_at_transfer(uv_stream_t *stream, const char *event, bool is_write) {
  gy_handle_note *note = gy_note_of((uv_handle_t *)stream);
  if (!gy_plan.has_faults || stream->io_watcher.fd <= STDERR_FILENO || stream->type == UV_TTY ||
      gy_stream_is_ipc(stream))
    return 0;
  if (note->is_broken)
    return is_write ? UV_EPIPE : 0;
  int fault = offer_on_handle((uv_handle_t *)stream, is_write ? "send" : "receive", event,
                              ERRORS(is_write ? UV_EPIPE : UV_ECONNRESET));
  note->is_broken = fault != 0;
  return fault;
}

static bool exists(const char *path) {
  struct stat status;
  return lstat(path, &status) == 0;
}

// A full disk matters only to a call that would otherwise have made an entry.
static bool would_be_made(const char *path) {
  char folder[PATH_MAX];
  gy_format(folder, sizeof folder, "%s", path);
  return !exists(path) && access(dirname(folder), W_OK) == 0;
}

// Not a device, a pipe or one of the kernel's own files, which have no blocks to read.
static bool is_on_disk(int fd, bool must_have_bytes) {
  struct stat status;
  return fd > STDERR_FILENO && fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
         (!must_have_bytes || status.st_blocks > 0);
}

static const int *errors_of(const uv_fs_t *req) {
  static const int none[] = {0}, space[] = {UV_ENOSPC, 0}, disk[] = {UV_EIO, 0},
                   descriptors[] = {UV_EMFILE, 0}, making[] = {UV_ENOSPC, UV_EMFILE, 0},
                   writing[] = {UV_ENOSPC, UV_EIO, 0}, all[] = {UV_ENOSPC, UV_EIO, UV_EMFILE, 0};
  switch (req->fs_type) {
  case UV_FS_OPEN: return req->flags & O_CREAT && would_be_made(req->path) ? making : descriptors;
  case UV_FS_READ: return is_on_disk(req->file, true) ? disk : none;
  case UV_FS_WRITE:
  case UV_FS_FSYNC:
  case UV_FS_FDATASYNC: return is_on_disk(req->file, false) ? writing : none;
  case UV_FS_MKDIR:
  case UV_FS_MKDTEMP: return would_be_made(req->path) ? space : none;
  case UV_FS_LINK:
  case UV_FS_SYMLINK: return would_be_made(req->new_path) ? space : none;
  case UV_FS_MKSTEMP: return would_be_made(req->path) ? making : descriptors;
  case UV_FS_COPYFILE: return exists(req->path) && would_be_made(req->new_path) ? all : descriptors;
  case UV_FS_SCANDIR:
  case UV_FS_OPENDIR: return descriptors;
  default: return none;
  }
}

int gy_fault_at_file_call(const uv_fs_t *req) {
  if (!gy_plan.has_faults || (gy_running_job() == NULL && !gy_is_varying()))
    return 0;
  const int *errors = errors_of(req);
  const char *kind = gy_file_operation_name(req);
  if (*errors == 0 || gy_running_job() != NULL)
    return offer_in_job(gy_running_job(), kind, errors);
  // Without a site it is the engine's own call, as it starts.
  gy_site site = gy_present_site();
  if (site.is_harness || site.text[0] == '\0')
    return 0;
  char word[32], event[GY_NAME_SIZE];
  gy_format(word, sizeof word, "%sSync", kind);
  gy_name_next(event, word, &site);
  gy_recorder *recorder = gy_this_recorder();
  uint32_t origin = recorder != NULL ? gy_record_origin(recorder, GY_FOR_FILE) : 0;
  return offer(gy_self->scope, (gy_step){.event = event, .kind = kind, .origin = origin}, errors);
}
