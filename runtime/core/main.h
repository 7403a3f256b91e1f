/* How the process began, and how it ends. */
#ifndef RT_CORE_MAIN_H
#define RT_CORE_MAIN_H

#include <quickjs.h>

void rt_run_exit_hooks(void);

/* Runs those, then exit(). The engine is left as it is: the kernel frees it faster. A worker ends
 * through rt_halt instead. */
_Noreturn void rt_exit(int code);

typedef struct {
  int argc;
  char **argv;
  uint64_t time_ns; /* by rt_now_ns */
  uint64_t loop_ns; /* when the main script had returned; 0 until then */
  const char *version;
  /* Makes this thread's engine, calls `main` of that built-in, and runs the loop to its end.
   * Returns false if there can be no engine. */
  bool (*run_program)(const char *id);
  size_t stack_bytes; /* how much of a worker's stack the engine may use */
} rt_start_facts;

extern _Thread_local rt_start_facts rt_start;

#endif
