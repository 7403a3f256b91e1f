/* How the process began, and how it ends. */
#ifndef RT_CORE_MAIN_H
#define RT_CORE_MAIN_H

#include <quickjs.h>

/* Runs the exit hooks, then exit(). The engine is left as it is: the kernel frees it faster. */
_Noreturn void rt_exit(int code);

typedef struct {
  int argc;
  char **argv;
  uint64_t time_ns; /* by rt_now_ns */
  uint64_t loop_ns; /* when the main script had returned; 0 until then */
  const char *version;
} rt_start_facts;

extern _Thread_local rt_start_facts rt_start;

#endif
