// What `gyre explore` asks of one run. It is private to the tools, and lives in the folder that
// GYRE_PLAN names: see tools/explore/plan.js.
#ifndef GYRE_SCHEDULE_PLAN_H
#define GYRE_SCHEDULE_PLAN_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#include "clock/virtual_clock.h"

typedef struct {
  char folder[PATH_MAX / 2];
  long budget_ms;
  bool skips_waits;
  bool is_for_tests; // nothing is varied outside a test
  bool is_version_1; // events have the numbers that such schedules gave them
  bool has_faults;
  bool may_have_changed; // the program, since the schedule was found
} gy_plan_settings;

extern gy_plan_settings gy_plan;

// False if this process is only a launcher, such as npm, and is to be left alone.
bool gy_plan_load_settings(const char *folder);
// Call it before there is a second thread that reads the plan.
void gy_plan_load_trials(void);
// The value under that key; null if there is none.
const char *gy_plan_find(const char *key_format, ...) __attribute__((format(printf, 1, 2)));

// Returns a descriptor for a file in the folder, out of the way of the program's own, or an error.
int gy_plan_open(int flags, const char *name_format, ...) __attribute__((format(printf, 2, 3)));
// True for one living process at a time. Another that skipped its waits would outrun it.
bool gy_plan_claim_clock(void);
// How many have claimed that word in this run, the caller included.
int gy_plan_claim_number(const char *word);
// For a process with no scheduled ancestor, a name that it gets in every run.
void gy_plan_name_process(char name[GY_NAME_SIZE]);
// How much of a test's budget its loops have spent between them. Null if the plan has no room for
// it.
_Atomic uint64_t *gy_plan_shared_delay_ns(const char *test);

#endif
