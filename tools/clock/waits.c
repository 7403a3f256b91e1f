// Stands in for the waits that take a time, since the kernel knows only the real clocks.
#include <errno.h>
#include <linux/futex.h>
#include <semaphore.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "clock/clock.h"
#include "interpose.h"

typedef struct {
  int64_t asked_ns, began_ns;
  struct timespec deadline; // by the real clock
} timed_wait;

static struct timespec real_deadline(clockid_t clock, int64_t duration_ns) {
  return gy_timespec_from_ns(clock_real_ns(clock) + MAX(duration_ns, 0));
}

static timed_wait wait_for(clockid_t clock, int64_t duration_ns) {
  clock_begin_sleep(duration_ns);
  return (timed_wait){duration_ns, clock_real_ns(CLOCK_MONOTONIC),
                      real_deadline(clock, duration_ns)};
}

static timed_wait wait_until(clockid_t clock, const struct timespec *time) {
  return wait_for(clock, clock_ns_of(time) - clock_peek_ns(clock));
}

static long end_wait(const timed_wait *wait, long result) {
  clock_count_sleep(wait->asked_ns, wait->began_ns);
  return result;
}

// For a call that does not tell which clock it means. The two are decades apart.
static clockid_t clock_of(const struct timespec *time) {
  return clock_ns_of(time) > clock_real_ns(CLOCK_REALTIME) / 2 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
}

static int real_cond_wait(pthread_cond_t *cond, pthread_mutex_t *mutex,
                          const struct timespec *time) {
  return REAL_SINCE(pthread_cond_timedwait, "GLIBC_2.3.2")(cond, mutex, time);
}

// The condition must go by the monotonic clock, as libuv's do.
bool clock_wait_really(pthread_cond_t *cond, pthread_mutex_t *mutex, uint64_t timeout_ns) {
  struct timespec deadline = real_deadline(CLOCK_MONOTONIC, (int64_t)timeout_ns);
  return real_cond_wait(cond, mutex, &deadline) != ETIMEDOUT;
}

EXPORTED int pthread_cond_timedwait(pthread_cond_t *cond, pthread_mutex_t *mutex,
                                    const struct timespec *abstime) {
  if (!clock_is_virtual(clock_of(abstime)))
    return real_cond_wait(cond, mutex, abstime);
  timed_wait wait = wait_until(clock_of(abstime), abstime);
  return end_wait(&wait, real_cond_wait(cond, mutex, &wait.deadline));
}

EXPORTED int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *abstime) {
  if (!clock_is_virtual(CLOCK_REALTIME))
    return REAL(pthread_mutex_timedlock)(mutex, abstime);
  timed_wait wait = wait_until(CLOCK_REALTIME, abstime);
  return end_wait(&wait, REAL(pthread_mutex_timedlock)(mutex, &wait.deadline));
}

EXPORTED int sem_timedwait(sem_t *sem, const struct timespec *abstime) {
  if (!clock_is_virtual(CLOCK_REALTIME))
    return REAL(sem_timedwait)(sem, abstime);
  timed_wait wait = wait_until(CLOCK_REALTIME, abstime);
  return end_wait(&wait, REAL(sem_timedwait)(sem, &wait.deadline));
}

// These three came with glibc 2.30, and we may run on a newer one than we were built with.
#if !__GLIBC_PREREQ(2, 30)
int pthread_cond_clockwait(pthread_cond_t *, pthread_mutex_t *, clockid_t, const struct timespec *);
int pthread_mutex_clocklock(pthread_mutex_t *, clockid_t, const struct timespec *);
int sem_clockwait(sem_t *, clockid_t, const struct timespec *);
#endif

EXPORTED int pthread_cond_clockwait(pthread_cond_t *cond, pthread_mutex_t *mutex,
                                    clockid_t clock_id, const struct timespec *abstime) {
  if (!IS_REAL(pthread_cond_clockwait))
    return ENOSYS;
  if (!clock_is_virtual(clock_id))
    return REAL(pthread_cond_clockwait)(cond, mutex, clock_id, abstime);
  timed_wait wait = wait_until(clock_id, abstime);
  return end_wait(&wait, REAL(pthread_cond_clockwait)(cond, mutex, clock_id, &wait.deadline));
}

EXPORTED int pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clockid,
                                     const struct timespec *abstime) {
  if (!IS_REAL(pthread_mutex_clocklock))
    return ENOSYS;
  if (!clock_is_virtual(clockid))
    return REAL(pthread_mutex_clocklock)(mutex, clockid, abstime);
  timed_wait wait = wait_until(clockid, abstime);
  return end_wait(&wait, REAL(pthread_mutex_clocklock)(mutex, clockid, &wait.deadline));
}

EXPORTED int sem_clockwait(sem_t *sem, clockid_t clock, const struct timespec *abstime) {
  if (!IS_REAL(sem_clockwait)) {
    errno = ENOSYS;
    return -1;
  }
  if (!clock_is_virtual(clock))
    return REAL(sem_clockwait)(sem, clock, abstime);
  timed_wait wait = wait_until(clock, abstime);
  return end_wait(&wait, REAL(sem_clockwait)(sem, clock, &wait.deadline));
}

static struct itimerspec real_alarm(const struct itimerspec *alarm, bool is_absolute) {
  clockid_t clock = clock_of(&alarm->it_value);
  if (!is_absolute || clock_ns_of(&alarm->it_value) == 0 || !clock_is_virtual(clock))
    return *alarm;
  int64_t left_ns = clock_ns_of(&alarm->it_value) - clock_peek_ns(clock);
  return (struct itimerspec){alarm->it_interval, real_deadline(clock, left_ns)};
}

EXPORTED int timerfd_settime(int ufd, int flags, const struct itimerspec *utmr,
                             struct itimerspec *otmr) {
  struct itimerspec alarm = real_alarm(utmr, flags & TFD_TIMER_ABSTIME);
  return REAL(timerfd_settime)(ufd, flags, &alarm, otmr);
}

EXPORTED int timer_settime(timer_t timerid, int flags, const struct itimerspec *value,
                           struct itimerspec *ovalue) {
  struct itimerspec alarm = real_alarm(value, flags & TIMER_ABSTIME);
  return REAL_SINCE(timer_settime, "GLIBC_2.3.3")(timerid, flags, &alarm, ovalue);
}

// Abseil, and so V8's Atomics.wait(), goes straight to the futex. Like the C library's own, this
// takes six arguments however many were passed.
EXPORTED long syscall(long sysno, ...) {
  va_list list;
  va_start(list, sysno);
  long first = va_arg(list, long), second = va_arg(list, long), third = va_arg(list, long);
  const struct timespec *limit = va_arg(list, const struct timespec *);
  long fifth = va_arg(list, long), sixth = va_arg(list, long);
  va_end(list);
  int command = (int)second & FUTEX_CMD_MASK;
  clockid_t clock = second & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  if (sysno != SYS_futex || limit == NULL ||
      (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET) || !clock_is_virtual(clock))
    return REAL(syscall)(sysno, first, second, third, limit, fifth, sixth);
  bool is_absolute = command == FUTEX_WAIT_BITSET;
  timed_wait wait = is_absolute ? wait_until(clock, limit) : wait_for(clock, clock_ns_of(limit));
  return end_wait(&wait, REAL(syscall)(sysno, first, second, third,
                                       is_absolute ? &wait.deadline : limit, fifth, sixth));
}

EXPORTED int clock_nanosleep(clockid_t clock_id, int flags, const struct timespec *req,
                             struct timespec *rem) {
  if (!clock_is_virtual(clock_id))
    return REAL(clock_nanosleep)(clock_id, flags, req, rem);
  bool is_absolute = flags & TIMER_ABSTIME;
  timed_wait wait = is_absolute ? wait_until(clock_id, req) : wait_for(clock_id, clock_ns_of(req));
  return end_wait(&wait,
                  REAL(clock_nanosleep)(clock_id, flags, is_absolute ? &wait.deadline : req, rem));
}

EXPORTED int nanosleep(const struct timespec *requested_time, struct timespec *remaining) {
  int error = clock_nanosleep(CLOCK_MONOTONIC, 0, requested_time, remaining);
  errno = error != 0 ? error : errno;
  return error != 0 ? -1 : 0;
}

EXPORTED int usleep(useconds_t useconds) {
  struct timespec duration = gy_timespec_from_ns((uint64_t)useconds * GY_NS_PER_US);
  return nanosleep(&duration, NULL);
}
