// Locks, semaphores, conditions, barriers and thread-local keys, over POSIX threads.
#include <uv.h>

#include "base/error.h"
#include "os/clock.h"

// For calls that fail only when the program misuses them, and that have nobody to tell.
static void insist(const char *operation, int error) {
  if (error != 0)
    gy_fatal(operation, uv_translate_sys_error(error));
}

#define INSIST(call) insist(__func__, call)

// EAGAIN means that the lock has as many holders as it can count.
static int try_outcome(const char *operation, int error) {
  if (error == EBUSY || error == EAGAIN)
    return UV_EBUSY;
  insist(operation, error);
  return 0;
}

int uv_mutex_init(uv_mutex_t *mutex) {
  return -pthread_mutex_init(mutex, NULL);
}

int uv_mutex_init_recursive(uv_mutex_t *mutex) {
  pthread_mutexattr_t attributes;
  int error = pthread_mutexattr_init(&attributes);
  if (error != 0)
    return -error;
  INSIST(pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE));
  error = pthread_mutex_init(mutex, &attributes);
  pthread_mutexattr_destroy(&attributes);
  return -error;
}

void uv_mutex_destroy(uv_mutex_t *mutex) {
  INSIST(pthread_mutex_destroy(mutex));
}

void uv_mutex_lock(uv_mutex_t *mutex) {
  INSIST(pthread_mutex_lock(mutex));
}

int uv_mutex_trylock(uv_mutex_t *mutex) {
  return try_outcome(__func__, pthread_mutex_trylock(mutex));
}

void uv_mutex_unlock(uv_mutex_t *mutex) {
  INSIST(pthread_mutex_unlock(mutex));
}

int uv_rwlock_init(uv_rwlock_t *rwlock) {
  return -pthread_rwlock_init(rwlock, NULL);
}

void uv_rwlock_destroy(uv_rwlock_t *rwlock) {
  INSIST(pthread_rwlock_destroy(rwlock));
}

void uv_rwlock_rdlock(uv_rwlock_t *rwlock) {
  INSIST(pthread_rwlock_rdlock(rwlock));
}

int uv_rwlock_tryrdlock(uv_rwlock_t *rwlock) {
  return try_outcome(__func__, pthread_rwlock_tryrdlock(rwlock));
}

void uv_rwlock_rdunlock(uv_rwlock_t *rwlock) {
  INSIST(pthread_rwlock_unlock(rwlock));
}

void uv_rwlock_wrlock(uv_rwlock_t *rwlock) {
  INSIST(pthread_rwlock_wrlock(rwlock));
}

int uv_rwlock_trywrlock(uv_rwlock_t *rwlock) {
  return try_outcome(__func__, pthread_rwlock_trywrlock(rwlock));
}

void uv_rwlock_wrunlock(uv_rwlock_t *rwlock) {
  INSIST(pthread_rwlock_unlock(rwlock));
}

int uv_sem_init(uv_sem_t *sem, unsigned int value) {
  return gy_result(sem_init(sem, 0, value));
}

void uv_sem_destroy(uv_sem_t *sem) {
  INSIST(gy_result(sem_destroy(sem)));
}

void uv_sem_post(uv_sem_t *sem) {
  INSIST(gy_result(sem_post(sem)));
}

void uv_sem_wait(uv_sem_t *sem) {
  INSIST(GY_RETRY(sem_wait(sem)));
}

int uv_sem_trywait(uv_sem_t *sem) {
  return GY_RETRY(sem_trywait(sem));
}

int uv_cond_init(uv_cond_t *cond) {
  pthread_condattr_t attributes;
  int error = pthread_condattr_init(&attributes);
  if (error != 0)
    return -error;
  INSIST(pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC));
  error = pthread_cond_init(cond, &attributes);
  pthread_condattr_destroy(&attributes);
  return -error;
}

void uv_cond_destroy(uv_cond_t *cond) {
  INSIST(pthread_cond_destroy(cond));
}

void uv_cond_signal(uv_cond_t *cond) {
  INSIST(pthread_cond_signal(cond));
}

void uv_cond_broadcast(uv_cond_t *cond) {
  INSIST(pthread_cond_broadcast(cond));
}

void uv_cond_wait(uv_cond_t *cond, uv_mutex_t *mutex) {
  INSIST(pthread_cond_wait(cond, mutex));
}

int uv_cond_timedwait(uv_cond_t *cond, uv_mutex_t *mutex, uint64_t timeout_ns) {
  uint64_t now_ns = gy_now_ns();
  struct timespec deadline = gy_timespec_from_ns(now_ns + MIN(timeout_ns, UINT64_MAX - now_ns));
  int error = pthread_cond_timedwait(cond, mutex, &deadline);
  if (error != ETIMEDOUT)
    INSIST(error);
  return -error;
}

int uv_barrier_init(uv_barrier_t *barrier, unsigned int count) {
  return -pthread_barrier_init(barrier, NULL, count);
}

void uv_barrier_destroy(uv_barrier_t *barrier) {
  INSIST(pthread_barrier_destroy(barrier));
}

int uv_barrier_wait(uv_barrier_t *barrier) {
  int outcome = pthread_barrier_wait(barrier);
  if (outcome == PTHREAD_BARRIER_SERIAL_THREAD)
    return 1;
  INSIST(outcome);
  return 0;
}

void uv_once(uv_once_t *guard, void (*callback)(void)) {
  INSIST(pthread_once(guard, callback));
}

int uv_key_create(uv_key_t *key) {
  return -pthread_key_create(key, NULL);
}

void uv_key_delete(uv_key_t *key) {
  INSIST(pthread_key_delete(*key));
}

void *uv_key_get(uv_key_t *key) {
  return pthread_getspecific(*key);
}

void uv_key_set(uv_key_t *key, void *value) {
  INSIST(pthread_setspecific(*key, value));
}
