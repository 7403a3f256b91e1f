// The log in which a run answers its plan. Each line is one write, so threads can share the file.
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include "base/error.h"
#include "base/libc.h"
#include "os/clock.h"
#include "record/file_limit.h"
#include "record/recorder.h"
#include "schedule/scheduler.h"

enum {
  MAX_STEPS = 200000,
  LINE_SIZE = 6 * GY_NAME_SIZE,
};

static int log_fd = -1, notes_fd = -1;

void gy_log_open(void) {
  log_fd = gy_plan_open(O_WRONLY | O_CREAT | O_APPEND, "%d.log", getpid());
  notes_fd = gy_plan_open(O_WRONLY | O_CREAT | O_APPEND, "notes");
}

static void append(int fd, const char *line) {
  static _Atomic uint64_t limit_bytes;
  struct iovec parts[] = {{(char *)line, strlen(line)}, {"\n", 1}};
  ssize_t length = (ssize_t)parts[0].iov_len + 1;
  if (limit_bytes == 0)
    limit_bytes = gy_file_limit_bytes();
  int saved_errno = errno;
  bool has_room =
      limit_bytes == RLIM_INFINITY || (uint64_t)(lseek(fd, 0, SEEK_END) + length) <= limit_bytes;
  // A read-only log tells the tool that it is cut short, which takes no room to say.
  if (!has_room || GY_RETRY(writev(fd, parts, 2)) != length)
    fchmod(log_fd, S_IRUSR);
  errno = saved_errno;
}

void gy_log(const gy_scope *scope, const char *type, const char *format, ...) {
  char line[LINE_SIZE];
  int length = snprintf(line, sizeof line, "%s %s %s ", type, scope->test, scope->loop);
  va_list values;
  va_start(values, format);
  vsnprintf(line + length, sizeof line - length, format, values);
  va_end(values);
  append(log_fd, line);
}

static const char *or_dash(const char *word) {
  return word != NULL && *word != '\0' ? word : "-";
}

void gy_log_step(const gy_scope *scope, gy_step step) {
  static _Atomic unsigned long count;
  if (!scope->is_verbose || count > MAX_STEPS)
    return;
  if (count++ == MAX_STEPS) {
    gy_log(scope, "uses", "overflow");
    return;
  }
  gy_log(scope, "step", "%s %s %s %s %s %s %ld %d %ld %lld %u %.0f", step.variation,
         or_dash(step.event), or_dash(step.kind), or_dash(step.hint), or_dash(step.cause),
         or_dash(step.touches), step.waited, step.has_rival,
         gy_self != NULL ? gy_time_until_timer_ms() : -1,
         (long long)gy_virtual_clock->peek_ns(CLOCK_MONOTONIC) / GY_NS_PER_MS, step.origin,
         gy_record_now_us());
}

void gy_log_departure(const gy_scope *scope, const char *variation, const char *event,
                      const char *value_format, ...) {
  char value[32];
  va_list values;
  va_start(values, value_format);
  vsnprintf(value, sizeof value, value_format, values);
  va_end(values);
  gy_log(scope, "depart", "%s %s %s", variation, event, value);
}

void gy_log_note(const char *json) {
  char *line;
  if (asprintf(&line, "%d %s %s %s", gy_thread_id(), gy_self->scope->test,
               gy_self->has_parent ? "child" : "main", json) >= 0) {
    append(notes_fd, line);
    free(line);
  }
}
