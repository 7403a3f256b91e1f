// What an engine's probe, and the JavaScript agent through it, give the scheduler and ask of it.
#ifndef GYRE_SCHEDULE_AGENT_H
#define GYRE_SCHEDULE_AGENT_H

#include <stdbool.h>

struct uv_loop_s;

// Where a call is made, in words that outlast edits elsewhere and a move to another folder.
typedef struct {
  char text[64];        // FILE#FUNCTION, with no folder and no line; empty if it is unknown
  bool is_own;          // the program's own code is on the stack
  bool is_harness;      // a module loader or a test runner makes the call, for its own ends
  bool is_promise_step; // node:fs/promises goes on with what somebody began
} gy_site;

// For this thread. `read` fills in the site of the running code, which starts as zeros.
void gy_schedule_read_sites_with(void (*read)(gy_site *site));

// tools/probe/agent/scheduler.js says what each of these does.
typedef struct {
  const char *name;
  double (*call)(const char *text);
} gy_agent_call;

// It ends with a null name.
extern const gy_agent_call gy_agent_calls[];
// `loop` is the one that runs the caller.
double gy_schedule_call(const gy_agent_call *entry, const char *text, struct uv_loop_s *loop);

// These do nothing in a process that is not scheduled. On Node the agent does the first three.
// On the parent's thread: before it starts that worker, and if it then cannot.
void gy_schedule_expect_worker(int id);
void gy_schedule_forget_worker(int id);
// On the worker's: before it has a loop, and before it ends.
void gy_schedule_begin_worker(int id);
void gy_schedule_end_worker(void);
// Whether the kernel ends this process if it changes a file. Known once the main loop is open.
bool gy_schedule_is_harmless(void);
// Before and after this thread posts a message that another may receive.
void gy_schedule_around_message(bool is_posted);

#endif
