/* Threads and locks. The types are those of POSIX threads, and may be used as such.
 * A function that returns nothing aborts the process if it is misused. */
#ifndef UV_THREAD_H
#define UV_THREAD_H

#include "types.h"

typedef pthread_t uv_thread_t;
typedef void (*uv_thread_cb)(void *arg);

typedef enum {
  UV_THREAD_NO_FLAGS = 0,
  UV_THREAD_HAS_STACK_SIZE = 1
} uv_thread_create_flags;

typedef struct uv_thread_options_s {
  unsigned int flags;
  size_t stack_size; /* rounded up to whole pages; 0 for the soft RLIMIT_STACK */
} uv_thread_options_t;

UV_EXTERN int uv_thread_create(uv_thread_t *tid, uv_thread_cb entry, void *arg);
UV_EXTERN int uv_thread_create_ex(uv_thread_t *tid, const uv_thread_options_t *params,
                                  uv_thread_cb entry, void *arg);
UV_EXTERN int uv_thread_join(uv_thread_t *tid);
UV_EXTERN int uv_thread_detach(uv_thread_t *tid);
UV_EXTERN uv_thread_t uv_thread_self(void);
UV_EXTERN int uv_thread_equal(const uv_thread_t *t1, const uv_thread_t *t2);

/* Names the calling thread. Linux keeps the first 15 bytes. */
UV_EXTERN int uv_thread_setname(const char *name);
UV_EXTERN int uv_thread_getname(uv_thread_t *tid, char *name, size_t size);

enum {
  UV_THREAD_PRIORITY_LOWEST = -2,
  UV_THREAD_PRIORITY_BELOW_NORMAL = -1,
  UV_THREAD_PRIORITY_NORMAL = 0,
  UV_THREAD_PRIORITY_ABOVE_NORMAL = 1,
  UV_THREAD_PRIORITY_HIGHEST = 2
};

/* Setting takes one of the constants above. Getting gives the kernel's own figure: the nice value
 * of the calling thread if that is an ordinary one, and otherwise the static priority. */
UV_EXTERN int uv_thread_setpriority(uv_thread_t tid, int priority);
UV_EXTERN int uv_thread_getpriority(uv_thread_t tid, int *priority);

/* A mask has one byte for each CPU, and at least uv_cpumask_size() of them. `oldmask` may be null.
 */
UV_EXTERN int uv_cpumask_size(void);
UV_EXTERN int uv_thread_setaffinity(uv_thread_t *tid, char *cpumask, char *oldmask,
                                    size_t mask_size);
UV_EXTERN int uv_thread_getaffinity(uv_thread_t *tid, char *cpumask, size_t mask_size);
UV_EXTERN int uv_thread_getcpu(void);

typedef pthread_key_t uv_key_t;
UV_EXTERN int uv_key_create(uv_key_t *key);
UV_EXTERN void uv_key_delete(uv_key_t *key);
UV_EXTERN void *uv_key_get(uv_key_t *key);
UV_EXTERN void uv_key_set(uv_key_t *key, void *value);

typedef pthread_once_t uv_once_t;
#define UV_ONCE_INIT PTHREAD_ONCE_INIT
UV_EXTERN void uv_once(uv_once_t *guard, void (*callback)(void));

/* The `try` functions of both kinds of lock return UV_EBUSY in place of waiting. */
typedef pthread_mutex_t uv_mutex_t;
UV_EXTERN int uv_mutex_init(uv_mutex_t *mutex);
UV_EXTERN int uv_mutex_init_recursive(uv_mutex_t *mutex);
UV_EXTERN void uv_mutex_destroy(uv_mutex_t *mutex);
UV_EXTERN void uv_mutex_lock(uv_mutex_t *mutex);
UV_EXTERN int uv_mutex_trylock(uv_mutex_t *mutex);
UV_EXTERN void uv_mutex_unlock(uv_mutex_t *mutex);

typedef pthread_rwlock_t uv_rwlock_t;
UV_EXTERN int uv_rwlock_init(uv_rwlock_t *rwlock);
UV_EXTERN void uv_rwlock_destroy(uv_rwlock_t *rwlock);
UV_EXTERN void uv_rwlock_rdlock(uv_rwlock_t *rwlock);
UV_EXTERN int uv_rwlock_tryrdlock(uv_rwlock_t *rwlock);
UV_EXTERN void uv_rwlock_rdunlock(uv_rwlock_t *rwlock);
UV_EXTERN void uv_rwlock_wrlock(uv_rwlock_t *rwlock);
UV_EXTERN int uv_rwlock_trywrlock(uv_rwlock_t *rwlock);
UV_EXTERN void uv_rwlock_wrunlock(uv_rwlock_t *rwlock);

typedef sem_t uv_sem_t;
UV_EXTERN int uv_sem_init(uv_sem_t *sem, unsigned int value);
UV_EXTERN void uv_sem_destroy(uv_sem_t *sem);
UV_EXTERN void uv_sem_post(uv_sem_t *sem);
UV_EXTERN void uv_sem_wait(uv_sem_t *sem);
/* UV_EAGAIN if the count is zero. */
UV_EXTERN int uv_sem_trywait(uv_sem_t *sem);

typedef pthread_cond_t uv_cond_t;
UV_EXTERN int uv_cond_init(uv_cond_t *cond);
UV_EXTERN void uv_cond_destroy(uv_cond_t *cond);
UV_EXTERN void uv_cond_signal(uv_cond_t *cond);
UV_EXTERN void uv_cond_broadcast(uv_cond_t *cond);
UV_EXTERN void uv_cond_wait(uv_cond_t *cond, uv_mutex_t *mutex);
/* UV_ETIMEDOUT once `timeout_ns` has passed on the monotonic clock. */
UV_EXTERN int uv_cond_timedwait(uv_cond_t *cond, uv_mutex_t *mutex, uint64_t timeout_ns);

typedef pthread_barrier_t uv_barrier_t;
UV_EXTERN int uv_barrier_init(uv_barrier_t *barrier, unsigned int count);
UV_EXTERN void uv_barrier_destroy(uv_barrier_t *barrier);
/* Returns 1 to one of the threads, which may then destroy the barrier, and 0 to the others. */
UV_EXTERN int uv_barrier_wait(uv_barrier_t *barrier);

#endif
