// Threads: their lives, names and scheduling.
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/resource.h>
#include <uv.h>

#include "base/error.h"
#include "base/libc.h"

enum {
  NAME_SIZE = 16,             // the kernel's limit, with the NUL
  NICE_PER_LEVEL = 2,         // between two UV_THREAD_PRIORITY constants
  MIN_STACK_BYTES = 16 << 10, // musl allows 2 KiB, too little for a signal's frame
  STACK_BYTES_IF_UNLIMITED = 2 << 20,
};

// As large as the main thread's, which programs written for libuv count on. musl gives 128 KiB.
static size_t default_stack_size(void) {
  struct rlimit limit;
  bool is_limited = getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  return is_limited ? limit.rlim_cur : STACK_BYTES_IF_UNLIMITED;
}

static int set_stack_size(pthread_attr_t *attributes, size_t size) {
  size_t page_size = getpagesize();
  if (size > SIZE_MAX - page_size)
    return UV_EINVAL;
  size_t least = MAX((size_t)PTHREAD_STACK_MIN, MIN_STACK_BYTES);
  return -pthread_attr_setstacksize(attributes, roundup(MAX(size, least), page_size));
}

int uv_thread_create_ex(uv_thread_t *tid, const uv_thread_options_t *params, uv_thread_cb entry,
                        void *arg) {
  pthread_attr_t attributes;
  int error = -pthread_attr_init(&attributes);
  if (error < 0)
    return error;
  bool has_size = (params->flags & UV_THREAD_HAS_STACK_SIZE) && params->stack_size > 0;
  error = set_stack_size(&attributes, has_size ? params->stack_size : default_stack_size());
  // Nobody reads the thread's result, so `entry` can start it without a wrapper to allocate.
  void *(*start)(void *) = (void *(*)(void *))(void (*)(void))entry;
  if (error == 0)
    error = -pthread_create(tid, &attributes, start, arg);
  pthread_attr_destroy(&attributes);
  return error;
}

int uv_thread_create(uv_thread_t *tid, uv_thread_cb entry, void *arg) {
  return uv_thread_create_ex(tid, &(uv_thread_options_t){UV_THREAD_NO_FLAGS, 0}, entry, arg);
}

int uv_thread_join(uv_thread_t *tid) {
  return -pthread_join(*tid, NULL);
}

int uv_thread_detach(uv_thread_t *tid) {
  return -pthread_detach(*tid);
}

uv_thread_t uv_thread_self(void) {
  return pthread_self();
}

int uv_thread_equal(const uv_thread_t *t1, const uv_thread_t *t2) {
  return pthread_equal(*t1, *t2);
}

int uv_thread_setname(const char *name) {
  if (name == NULL)
    return UV_EINVAL;
  char cut[NAME_SIZE];
  snprintf(cut, sizeof cut, "%s", name);
  return -pthread_setname_np(pthread_self(), cut);
}

int uv_thread_getname(uv_thread_t *tid, char *name, size_t size) {
  if (name == NULL || size == 0)
    return UV_EINVAL;
  char whole[NAME_SIZE];
  int error = -pthread_getname_np(*tid, whole, sizeof whole);
  if (error == 0)
    snprintf(name, size, "%s", whole);
  return error;
}

// An ordinary thread has no priority but its nice value, which only the thread itself can reach.
static bool goes_by_nice_value(uv_thread_t tid, int policy) {
  return policy == SCHED_OTHER && pthread_equal(tid, pthread_self());
}

int uv_thread_getpriority(uv_thread_t tid, int *priority) {
  if (priority == NULL)
    return UV_EINVAL;
  int policy;
  struct sched_param parameters;
  int error = -pthread_getschedparam(tid, &policy, &parameters);
  if (error < 0)
    return error;
  if (goes_by_nice_value(tid, policy))
    return uv_os_getpriority(gy_thread_id(), priority);
  *priority = parameters.sched_priority;
  return 0;
}

int uv_thread_setpriority(uv_thread_t tid, int priority) {
  if (priority < UV_THREAD_PRIORITY_LOWEST || priority > UV_THREAD_PRIORITY_HIGHEST)
    return UV_EINVAL;
  int policy;
  struct sched_param parameters;
  int error = -pthread_getschedparam(tid, &policy, &parameters);
  if (error < 0)
    return error;
  if (goes_by_nice_value(tid, policy))
    return uv_os_setpriority(gy_thread_id(), -priority * NICE_PER_LEVEL);
  // The five levels are spread evenly over the policy's range.
  int lowest = sched_get_priority_min(policy);
  int range = sched_get_priority_max(policy) - lowest;
  parameters.sched_priority = lowest + range * (priority - UV_THREAD_PRIORITY_LOWEST) / 4;
  return -pthread_setschedparam(tid, policy, &parameters);
}

int uv_cpumask_size(void) {
  return CPU_SETSIZE;
}

int uv_thread_getaffinity(uv_thread_t *tid, char *cpumask, size_t mask_size) {
  if (mask_size < CPU_SETSIZE)
    return UV_EINVAL;
  cpu_set_t allowed;
  int error = -pthread_getaffinity_np(*tid, sizeof allowed, &allowed);
  for (int cpu = 0; error == 0 && cpu < CPU_SETSIZE; cpu++)
    cpumask[cpu] = CPU_ISSET(cpu, &allowed) != 0;
  return error;
}

int uv_thread_setaffinity(uv_thread_t *tid, char *cpumask, char *oldmask, size_t mask_size) {
  if (mask_size < CPU_SETSIZE)
    return UV_EINVAL;
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
    if (cpumask[cpu] != 0)
      CPU_SET(cpu, &allowed);
  }
  int error = oldmask != NULL ? uv_thread_getaffinity(tid, oldmask, mask_size) : 0;
  return error < 0 ? error : -pthread_setaffinity_np(*tid, sizeof allowed, &allowed);
}

int uv_thread_getcpu(void) {
  return gy_result(sched_getcpu());
}
