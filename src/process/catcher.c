// The handler takes no lock. It only reads the list, which changes by single atomic stores; whoever
// removes a subscriber then waits for the handlers that might still see it.
#include "process/catcher.h"

#include <pthread.h>
#include <sched.h>

#include "base/error.h"
#include "os/fork_handlers.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(gy_subscriber *) subscribers;
static atomic_uint running_handlers;
static _Atomic uint64_t last_serial;
static unsigned interest[NSIG][2]; // by signal, then by `once`

static void catch_signal(int signum) {
  int saved_errno = errno;
  running_handlers++;
  gy_caught caught = {++last_serial, signum};
  for (gy_subscriber *each = subscribers; each != NULL; each = each->next) {
    // A full pipe drops the signal, as the kernel does with one that is pending already.
    if (each->interest[signum] > 0)
      GY_RETRY(write(each->pipe_fd, &caught, sizeof caught));
  }
  running_handlers--;
  errno = saved_errno;
}

void gy_catcher_subscribe(gy_subscriber *subscriber) {
  pthread_mutex_lock(&lock);
  subscriber->next = subscribers;
  subscribers = subscriber;
  pthread_mutex_unlock(&lock);
}

void gy_catcher_unsubscribe(gy_subscriber *subscriber) {
  pthread_mutex_lock(&lock);
  _Atomic(gy_subscriber *) *place = &subscribers;
  while (*place != subscriber)
    place = &(*place)->next;
  *place = subscriber->next;
  pthread_mutex_unlock(&lock);
  while (running_handlers > 0)
    sched_yield();
}

typedef enum {
  BY_DEFAULT,
  CATCH_ONCE,
  CATCH,
} disposition;

static disposition disposition_of(int signum) {
  if (interest[signum][false] > 0)
    return CATCH;
  return interest[signum][true] > 0 ? CATCH_ONCE : BY_DEFAULT;
}

static int change_interest(gy_subscriber *subscriber, int signum, bool once, int change) {
  pthread_mutex_lock(&lock);
  disposition before = disposition_of(signum);
  interest[signum][once] += change;
  subscriber->interest[signum] += change;
  disposition after = disposition_of(signum);
  struct sigaction action = {.sa_handler = after == BY_DEFAULT ? SIG_DFL : catch_signal,
                             .sa_flags = SA_RESTART | (after == CATCH_ONCE ? SA_RESETHAND : 0)};
  sigfillset(&action.sa_mask);
  // A one-shot handler may have been used up, so a new handle installs it afresh.
  bool is_stale = after != before || (after == CATCH_ONCE && change > 0);
  int error = is_stale ? gy_result(sigaction(signum, &action, NULL)) : 0;
  if (error != 0 && change > 0) {
    interest[signum][once]--;
    subscriber->interest[signum]--;
  }
  pthread_mutex_unlock(&lock);
  return error;
}

int gy_catcher_add(gy_subscriber *subscriber, int signum, bool once) {
  return change_interest(subscriber, signum, once, 1);
}

void gy_catcher_remove(gy_subscriber *subscriber, int signum, bool once) {
  change_interest(subscriber, signum, once, -1);
}

uint64_t gy_catcher_last_serial(void) {
  return last_serial;
}

static void lock_for_fork(void) {
  pthread_mutex_lock(&lock);
}

static void unlock_in_parent(void) {
  pthread_mutex_unlock(&lock);
}

static void unlock_in_child(void) {
  running_handlers = 0;
  pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void watch_for_forks(void) {
  gy_at_fork(lock_for_fork, unlock_in_parent, unlock_in_child);
}
