#include "probe/ticker.h"

#include <linux/close_range.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <uv.h>

#include "record/recorder.h"

enum {
  TICK_MS = 10,
  PROFILE_TICK_MS = 5,
  STACK_BYTES = 256 << 10,
};

static void *run(void *tick) {
  // Sharing the table of descriptors would make each of the program's system calls slower.
  syscall(__NR_close_range, 0, ~0U, CLOSE_RANGE_UNSHARE);
  for (;;) {
    uv_sleep(gy_record_options.flags & GYRE_RECORD_PROFILE ? PROFILE_TICK_MS : TICK_MS);
    ((void (*)(void))tick)();
  }
  return NULL;
}

void probe_start_ticker(void (*tick)(void)) {
  // The program's signals must not go to this thread.
  sigset_t all, usual;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &usual);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread;
  pthread_create(&thread, &attributes, run, (void *)tick);
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &usual, NULL);
}
