#include <sched.h>
#include <sys/resource.h>

#include "support.h"

static struct {
  uv_mutex_t mutex;
  uv_rwlock_t rwlock;
  uv_cond_t cond;
  uv_barrier_t barrier;
  uv_sem_t sem;
  uv_key_t key;
  int turn, serial_threads, once_calls;
} shared;

static void count_once(void) {
  shared.once_calls++;
}

static void take_turn(void *number) {
  static uv_once_t once = UV_ONCE_INIT;
  uv_once(&once, count_once);
  uv_key_set(&shared.key, number);
  int is_serial = uv_barrier_wait(&shared.barrier) > 0;
  uv_mutex_lock(&shared.mutex);
  while (shared.turn != *(int *)uv_key_get(&shared.key))
    uv_cond_wait(&shared.cond, &shared.mutex);
  note("%d", shared.turn++);
  shared.serial_threads += is_serial;
  uv_cond_broadcast(&shared.cond);
  uv_mutex_unlock(&shared.mutex);
}

TEST(threads_take_turns) {
  uv_thread_t threads[3];
  uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, 1 << 20};
  int numbers[] = {2, 0, 1};
  CHECK_OK(uv_mutex_init(&shared.mutex) || uv_cond_init(&shared.cond) ||
           uv_barrier_init(&shared.barrier, 3) || uv_key_create(&shared.key));
  for (int i = 0; i < 3; i++)
    CHECK_OK(uv_thread_create_ex(&threads[i], &options, take_turn, &numbers[i]));
  CHECK(uv_thread_equal(&threads[0], &threads[0]) && !uv_thread_equal(&threads[0], &threads[1]));
  for (int i = 0; i < 3; i++)
    CHECK_OK(uv_thread_join(&threads[i]));
  CHECK_LOG("0 1 2");
  CHECK(shared.serial_threads == 1 && shared.once_calls == 1 && uv_key_get(&shared.key) == NULL);
  uv_mutex_lock(&shared.mutex);
  uv_cond_signal(&shared.cond);
  CHECK_EQ(uv_cond_timedwait(&shared.cond, &shared.mutex, 1000000), UV_ETIMEDOUT);
  uv_mutex_unlock(&shared.mutex);
  uv_key_delete(&shared.key);
  uv_barrier_destroy(&shared.barrier);
  uv_cond_destroy(&shared.cond);
  uv_mutex_destroy(&shared.mutex);
}

static void try_locks(void *unused) {
  CHECK_EQ(uv_mutex_trylock(&shared.mutex), UV_EBUSY);
  CHECK_EQ(uv_rwlock_trywrlock(&shared.rwlock), UV_EBUSY);
  CHECK_OK(uv_rwlock_tryrdlock(&shared.rwlock));
  uv_rwlock_rdunlock(&shared.rwlock);
  uv_sem_post(&shared.sem);
}

TEST(locks_exclude_other_threads) {
  uv_thread_t thread;
  CHECK_OK(uv_mutex_init_recursive(&shared.mutex) || uv_rwlock_init(&shared.rwlock) ||
           uv_sem_init(&shared.sem, 0));
  CHECK_OK(uv_mutex_trylock(&shared.mutex) || uv_mutex_trylock(&shared.mutex));
  CHECK_EQ(uv_sem_trywait(&shared.sem), UV_EAGAIN);
  uv_rwlock_wrlock(&shared.rwlock);
  uv_rwlock_wrunlock(&shared.rwlock);
  uv_rwlock_rdlock(&shared.rwlock);
  CHECK_OK(uv_thread_create(&thread, try_locks, NULL) || uv_thread_detach(&thread));
  uv_sem_wait(&shared.sem);
  uv_rwlock_rdunlock(&shared.rwlock);
  uv_rwlock_destroy(&shared.rwlock);
  uv_sem_destroy(&shared.sem);
}

static void measure_stack(void *size) {
  pthread_attr_t attributes;
  CHECK_OK(pthread_getattr_np(pthread_self(), &attributes));
  CHECK_OK(pthread_attr_getstacksize(&attributes, size) || pthread_attr_destroy(&attributes));
}

static size_t stack_size_given(size_t asked) {
  uv_thread_t thread;
  uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, asked};
  size_t size = 0;
  CHECK_OK(uv_thread_create_ex(&thread, &options, measure_stack, &size) || uv_thread_join(&thread));
  return size;
}

TEST(a_threads_stack_follows_the_limit_and_is_never_tiny) {
  struct rlimit limit;
  CHECK(stack_size_given(1) >= 8 << 10);
  CHECK_OK(getrlimit(RLIMIT_STACK, &limit));
  limit.rlim_cur = MIN(limit.rlim_max, 12 << 20);
  CHECK_OK(setrlimit(RLIMIT_STACK, &limit));
  CHECK(stack_size_given(0) >= limit.rlim_cur);
}

TEST(a_thread_has_a_name_a_priority_and_processors) {
  uv_thread_t self = uv_thread_self();
  char name[32], mask[CPU_SETSIZE] = {0}, old[CPU_SETSIZE];
  int priority, cpu = uv_thread_getcpu();
  CHECK_OK(uv_thread_setname("a-name-too-long-to-keep") ||
           uv_thread_getname(&self, name, sizeof name));
  CHECK_STR(name, "a-name-too-long");
  CHECK_EQ(uv_cpumask_size(), sizeof mask);
  mask[cpu] = true;
  CHECK_OK(uv_thread_setaffinity(&self, mask, old, sizeof mask));
  CHECK(old[cpu] && uv_available_parallelism() == 1);
  CHECK_OK(uv_thread_getaffinity(&self, old, sizeof old) || memcmp(mask, old, sizeof mask) != 0);
  CHECK_EQ(uv_thread_setpriority(self, 9), UV_EINVAL);
  if (uv_thread_setpriority(self, UV_THREAD_PRIORITY_LOWEST) == 0) {
    CHECK_OK(uv_thread_getpriority(self, &priority));
    CHECK_EQ(priority, 4);
  }
  CHECK_OK(uv_os_setpriority(0, UV_PRIORITY_LOW) || uv_os_getpriority(0, &priority));
  CHECK_EQ(priority, UV_PRIORITY_LOW);
}
