// Tells of a libuv that was not taken over: to a tool, and to the user if they named this program.
#ifndef GYRE_PRELOAD_REPORT_H
#define GYRE_PRELOAD_REPORT_H

#include "object.h"

// Reads the environment, which the program may later change or overwrite.
void report_start(void);

// Whether there is anyone to tell.
bool report_is_wanted(void);

// Reports each object once. The named program is ended if `may_refuse`: one that is under way has
// work to lose.
void report_unseen(const loaded_object *object, const char *reason, bool may_refuse);

#endif
