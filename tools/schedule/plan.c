#include "schedule/plan.h"

#include <fcntl.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "base/error.h"
#include "os/pseudo_file.h"
#include "schedule/text.h"

enum {
  FIRST_DESCRIPTOR = 200, // so that the program's own get their usual numbers
};

gy_plan_settings gy_plan;

static char arguments[4096];
static void *entries; // a tree of keys, each followed in memory by its value
static _Atomic uint64_t *delays_ns;
static size_t delay_count;

// A line is a key, a tab and a value.
static int add_entry(char *line, void *unused) {
  char *tab = strchr(line, '\t');
  if (tab == NULL)
    return 0;
  char *entry = gy_must_have(strdup(line));
  entry[tab - line] = '\0';
  if (*(char **)gy_must_have(tsearch(entry, &entries, gy_compare_texts)) != entry)
    free(entry);
  return 0; // NOLINT(clang-analyzer-unix.Malloc): the tree keeps the entry
}

static bool load(const char *name) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", gy_plan.folder, name);
  return gy_each_line(path, add_entry, NULL) == 0;
}

const char *gy_plan_find(const char *key_format, ...) {
  char key[3 * GY_NAME_SIZE];
  va_list values;
  va_start(values, key_format);
  vsnprintf(key, sizeof key, key_format, values);
  va_end(values);
  char *const *found = tfind(key, &entries, gy_compare_texts);
  return found != NULL ? *found + strlen(*found) + 1 : NULL;
}

static long number_at(const char *key) {
  const char *text = gy_plan_find("%s", key);
  return text != NULL ? strtol(text, NULL, 10) : 0;
}

static const char *after(const char *argument) {
  return argument + strlen(argument) + 1;
}

// It is known by its script's name or folder, or by one of the interpreter's options.
static bool is_launcher(void) {
  for (const char *each = after(arguments); *each != '\0'; each = after(each)) {
    if (gy_plan_find("launcher %s", basename(each)) != NULL ||
        strstr(each, ".yarn/releases/") != NULL)
      return true;
    if (*each != '-')
      break;
  }
  return false;
}

bool gy_plan_load_settings(const char *folder) {
  gy_format(gy_plan.folder, sizeof gy_plan.folder, "%s", folder);
  gy_read_text("/proc/self/cmdline", arguments, sizeof arguments - 2);
  if (!load("settings"))
    return false;
  gy_plan.budget_ms = number_at("budget");
  gy_plan.skips_waits = number_at("skipsWaits");
  gy_plan.is_for_tests = number_at("isForTests");
  gy_plan.is_version_1 = number_at("isVersion1");
  gy_plan.has_faults = number_at("hasFaults");
  gy_plan.may_have_changed = number_at("mayHaveChanged");
  return !is_launcher();
}

void gy_plan_load_trials(void) {
  load("trials");
  int fd = gy_plan_open(O_RDWR, "delays");
  struct stat status;
  if (fd < 0)
    return;
  if (fstat(fd, &status) == 0 && status.st_size > 0) {
    delays_ns = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    delay_count = delays_ns != MAP_FAILED ? status.st_size / sizeof *delays_ns : 0;
  }
  close(fd);
}

_Atomic uint64_t *gy_plan_shared_delay_ns(const char *test) {
  const char *place = gy_plan_find("place %s", test);
  size_t index = place != NULL ? strtoul(place, NULL, 10) : SIZE_MAX;
  return index < delay_count ? &delays_ns[index] : NULL;
}

int gy_plan_open(int flags, const char *name_format, ...) {
  char name[GY_NAME_SIZE], path[PATH_MAX];
  va_list values;
  va_start(values, name_format);
  vsnprintf(name, sizeof name, name_format, values);
  va_end(values);
  snprintf(path, sizeof path, "%s/%s", gy_plan.folder, name);
  int fd = gy_result(open(path, flags | O_CLOEXEC, 0600));
  int moved = fd >= 0 ? fcntl(fd, F_DUPFD_CLOEXEC, FIRST_DESCRIPTOR) : -1;
  if (moved < 0)
    return fd;
  close(fd);
  return moved;
}

bool gy_plan_claim_clock(void) {
  int fd = gy_plan_open(O_RDONLY, "settings");
  if (fd < 0)
    return false;
  if (flock(fd, LOCK_EX | LOCK_NB) == 0)
    return true;
  close(fd);
  return false;
}

int gy_plan_claim_number(const char *word) {
  int number = 0, fd = -EEXIST;
  while (fd == -EEXIST)
    fd = gy_plan_open(O_WRONLY | O_CREAT | O_EXCL, "%s-%d.claim", word, ++number);
  if (fd >= 0)
    close(fd);
  return number;
}

static void name_by_all_arguments(char name[GY_NAME_SIZE]) {
  uint32_t hash = 0;
  for (const char *byte = arguments + strlen(arguments); byte < arguments + sizeof arguments;
       byte++)
    hash = hash * 31 + (uint8_t)*byte;
  char word[16];
  snprintf(word, sizeof word, "%08x", hash);
  snprintf(name, GY_NAME_SIZE, "%s-%d", word, gy_plan_claim_number(word));
}

// The folders are left out, so that another checkout gives the same.
static void name_by_script(char name[GY_NAME_SIZE]) {
  const char *script = after(arguments);
  while (*script == '-')
    script = after(script);
  char word[GY_NAME_SIZE / 4];
  gy_format(word, sizeof word, "%s", basename(*script != '\0' ? script : arguments));
  gy_make_word(word);
  snprintf(name, GY_NAME_SIZE, "%s:%d", word, gy_plan_claim_number(word));
}

void gy_plan_name_process(char name[GY_NAME_SIZE]) {
  if (getppid() == number_at("tool") && gy_plan_claim_number("main") == 1)
    snprintf(name, GY_NAME_SIZE, "main");
  else if (gy_plan.is_version_1)
    name_by_all_arguments(name);
  else
    name_by_script(name);
}
