/* What a worker's thread has that the main one lacks: it can be halted, and it is cleared away. */
#ifndef RT_CORE_THREAD_H
#define RT_CORE_THREAD_H

#include <quickjs.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
  int id;
  atomic_bool must_halt; /* set by another thread */
  /* Set by another thread, to be called once, even amid JavaScript. It must run none. */
  void (*_Atomic errand)(void);
  int exit_code;
  bool is_out_of_memory;
  _Atomic uint64_t loop_ns; /* a copy of rt_start's, for other threads */
} rt_thread;

/* NULL on the main thread. */
extern _Thread_local rt_thread *rt_worker;

/* Once true, every call into JavaScript fails with an error that cannot be caught. */
extern _Thread_local bool rt_is_halted;

/* Has a worker unwind its stack and leave its loop. Only the first code counts. */
void rt_halt(int exit_code);

/* Runs the errand, if there is one. Halts with code 1 if another thread has asked for that. Returns
 * rt_is_halted. */
bool rt_halt_if_asked(void);

/* For a native function that finds the thread halted. */
JSValue rt_throw_halted(JSContext *ctx);

/* Closes a halted worker's handles, waits for its requests, and frees its loop and engine. */
void rt_clear_thread(void);

#endif
