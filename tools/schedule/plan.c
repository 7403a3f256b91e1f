#include "schedule/plan.h"

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/error.h"
#include "os/pseudo_file.h"
#include "record/file_limit.h"

enum {
  MAX_DEPARTURES = 4096,
  MAX_LOG_LINES = 200000,
  LOG_DESCRIPTOR = 200, // out of the way, so that the program's own get their usual numbers
};

static char folder_path[PATH_MAX / 2], process_name[GY_ID_SIZE], arguments[4096];
static int tool_pid, log_fd = -1;
static uint64_t log_room_bytes;
static bool is_launcher;
static struct {
  char id[GY_ID_SIZE];
  long value;
} * departures;
static size_t departure_count;

// Whether the script's name, or one of the interpreter's options, is `word`.
static bool is_started_with(const char *word) {
  for (const char *each = arguments + strlen(arguments) + 1; *each != '\0';
       each += strlen(each) + 1) {
    if (strcmp(basename(each), word) == 0)
      return true;
    if (*each != '-')
      break;
  }
  return false;
}

static int read_setting(char *line, void *context) {
  gy_plan *plan = context;
  char word[GY_ID_SIZE];
  sscanf(line, "tool %d", &tool_pid);
  sscanf(line, "budget %u", &plan->delay_budget_ms);
  sscanf(line, "random %llu %u %u", &plan->seed, &plan->steps, &plan->priority_changes);
  plan->skips_waits |= strcmp(line, "skip") == 0;
  is_launcher |= sscanf(line, "launcher %31s", word) == 1 && is_started_with(word);
  return 0;
}

static int read_departure(char *line, void *unused) {
  char process[GY_ID_SIZE];
  __typeof__(departures) next = &departures[departure_count];
  if (sscanf(line, "depart %31s %31s %ld", process, next->id, &next->value) == 3 &&
      strcmp(process, process_name) == 0)
    departure_count++;
  return departure_count == MAX_DEPARTURES;
}

static int each_plan_line(int (*visit)(char *line, void *context), void *context) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/plan", folder_path);
  return gy_each_line(path, visit, context);
}

bool gy_plan_load(const char *folder, gy_plan *plan) {
  snprintf(folder_path, sizeof folder_path, "%s", folder);
  gy_read_text("/proc/self/cmdline", arguments, sizeof arguments - 2);
  if (each_plan_line(read_setting, plan) != 0)
    return false;
  return !is_launcher;
}

static int move_out_of_the_way(int fd) {
  int moved = fcntl(fd, F_DUPFD_CLOEXEC, LOG_DESCRIPTOR);
  if (moved < 0)
    return fd;
  close(fd);
  return moved;
}

bool gy_plan_claim_clock(void) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/plan", folder_path);
  int fd = move_out_of_the_way(open(path, O_RDONLY | O_CLOEXEC));
  if (fd < 0)
    return false;
  if (flock(fd, LOCK_EX | LOCK_NB) == 0)
    return true;
  close(fd);
  return false;
}

// A name that the same process gets in every run: "main", or else a hash of its arguments and how
// many came before it with the same ones.
void gy_plan_open_log(void) {
  uint32_t hash = 0;
  for (const char *byte = arguments + strlen(arguments); byte < arguments + sizeof arguments;
       byte++)
    hash = hash * 31 + (uint8_t)*byte;
  int fd = -EEXIST;
  for (int number = getppid() == tool_pid ? 0 : 1; fd == -EEXIST; number++) {
    char path[PATH_MAX];
    snprintf(process_name, sizeof process_name, number == 0 ? "main" : "%08x-%d", hash, number);
    snprintf(path, sizeof path, "%s/%s.log", folder_path, process_name);
    fd = gy_result(open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  }
  log_fd = move_out_of_the_way(fd);
  log_room_bytes = gy_file_limit_bytes();
  departures = calloc(MAX_DEPARTURES, sizeof *departures);
  if (departures == NULL)
    gy_fatal("loading a schedule", -ENOMEM);
  each_plan_line(read_departure, NULL);
  gy_plan_log("process %d\n", getpid());
}

bool gy_plan_find_departure(const char *id, long *value) {
  for (size_t i = 0; i < departure_count; i++) {
    if (strcmp(departures[i].id, id) == 0) {
      *value = departures[i].value;
      return true;
    }
  }
  return false;
}

void gy_plan_log(const char *format, ...) {
  static unsigned lines;
  if (lines++ >= MAX_LOG_LINES)
    return;
  char line[256];
  va_list values;
  va_start(values, format);
  vsnprintf(line, sizeof line, format, values);
  va_end(values);
  size_t length = strlen(line);
  if (length <= log_room_bytes && GY_RETRY(write(log_fd, line, length)) == (ssize_t)length) {
    log_room_bytes -= length;
    return;
  }
  // A read-only log tells the tool that it is cut short, which takes no room to say.
  fchmod(log_fd, S_IRUSR);
  lines = MAX_LOG_LINES;
}
