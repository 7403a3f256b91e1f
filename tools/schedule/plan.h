// What `gyre explore` asks of one run, and the log in which the run answers. Both are private to
// the tools, and live in the folder that GYRE_PLAN names: see plan.js and log.js in
// tools/explore.
#ifndef GYRE_SCHEDULE_PLAN_H
#define GYRE_SCHEDULE_PLAN_H

#include <stdbool.h>
#include <stdint.h>

enum {
  GY_ID_SIZE = 32
};

typedef struct {
  unsigned delay_budget_ms;
  bool skips_waits;
  // If `steps` is not 0, choose by random priorities in place of departures.
  unsigned long long seed;
  unsigned steps, priority_changes;
} gy_plan;

// False if this process is only a launcher, such as npm, and is to be left alone.
bool gy_plan_load(const char *folder, gy_plan *plan);
void gy_plan_open_log(void);
// True for one living process at a time. A child that skipped its waits would outrun its parent.
bool gy_plan_claim_clock(void);

// What the plan says for the event or clock reading that has this id.
bool gy_plan_find_departure(const char *id, long *value);

void gy_plan_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
