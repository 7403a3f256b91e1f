// The identity and priority of this process, and the resources that it has used.
#include <sys/resource.h>
#include <uv.h>

#include "base/error.h"
#include "os/pseudo_file.h"

uv_pid_t uv_os_getpid(void) {
  return getpid();
}

uv_pid_t uv_os_getppid(void) {
  return getppid();
}

int uv_os_getpriority(uv_pid_t pid, int *priority) {
  if (priority == NULL)
    return UV_EINVAL;
  errno = 0; // -1 is also a nice value
  int nice_value = getpriority(PRIO_PROCESS, pid);
  if (errno != 0)
    return gy_last_error();
  *priority = nice_value;
  return 0;
}

int uv_os_setpriority(uv_pid_t pid, int priority) {
  bool is_in_range = UV_PRIORITY_HIGHEST <= priority && priority <= UV_PRIORITY_LOW;
  return is_in_range ? gy_result(setpriority(PRIO_PROCESS, pid, priority)) : UV_EINVAL;
}

static int measure(int whose, uv_rusage_t *result) {
  struct rusage used;
  if (getrusage(whose, &used) != 0)
    return gy_last_error();
  // Linux leaves the remaining fields at zero.
  *result = (uv_rusage_t){
      .ru_utime = {used.ru_utime.tv_sec, used.ru_utime.tv_usec},
      .ru_stime = {used.ru_stime.tv_sec, used.ru_stime.tv_usec},
      .ru_maxrss = used.ru_maxrss,
      .ru_minflt = used.ru_minflt,
      .ru_majflt = used.ru_majflt,
      .ru_inblock = used.ru_inblock,
      .ru_oublock = used.ru_oublock,
      .ru_nvcsw = used.ru_nvcsw,
      .ru_nivcsw = used.ru_nivcsw,
  };
  return 0;
}

int uv_getrusage(uv_rusage_t *rusage) {
  return measure(RUSAGE_SELF, rusage);
}

int uv_getrusage_thread(uv_rusage_t *rusage) {
  return measure(RUSAGE_THREAD, rusage);
}

int uv_resident_set_memory(size_t *rss) {
  double pages[2]; // mapped, resident
  int error = gy_read_numbers("/proc/self/statm", pages, 2);
  if (error == 0)
    *rss = (size_t)pages[1] * getpagesize();
  return error;
}
