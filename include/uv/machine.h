/* The machine: its name, processors, memory and load, and the share that cgroups allow us. */
#ifndef UV_MACHINE_H
#define UV_MACHINE_H

#include "types.h"

typedef struct uv_utsname_s {
  char sysname[256];
  char release[256];
  char version[256];
  char machine[256];
} uv_utsname_t;

#define UV_MAXHOSTNAMESIZE (MAXHOSTNAMELEN + 1)

UV_EXTERN int uv_os_uname(uv_utsname_t *buffer);
/* `buffer` and `size` work as described in os.h. */
UV_EXTERN int uv_os_gethostname(char *buffer, size_t *size);
/* Seconds since boot. */
UV_EXTERN int uv_uptime(double *uptime);
/* Over 1, 5 and 15 minutes. */
UV_EXTERN void uv_loadavg(double avg[3]);

/* Milliseconds since boot. */
struct uv_cpu_times_s {
  uint64_t user;
  uint64_t nice;
  uint64_t sys;
  uint64_t idle;
  uint64_t irq;
};

typedef struct uv_cpu_info_s {
  const char *model;
  int speed; /* MHz; 0 if unknown */
  struct uv_cpu_times_s cpu_times;
} uv_cpu_info_t;

UV_EXTERN int uv_cpu_info(uv_cpu_info_t **cpu_infos, int *count);
UV_EXTERN void uv_free_cpu_info(uv_cpu_info_t *cpu_infos, int count);
/* How many CPUs the calling thread's affinity and CPU quota let it keep busy; at least 1. */
UV_EXTERN unsigned int uv_available_parallelism(void);

/* All four are in bytes, and 0 if unknown. */
UV_EXTERN uint64_t uv_get_total_memory(void);
UV_EXTERN uint64_t uv_get_free_memory(void);
/* The limit of this process's cgroup; UINT64_MAX if it sets none. */
UV_EXTERN uint64_t uv_get_constrained_memory(void);
/* What is left of that limit; without one, the free memory. */
UV_EXTERN uint64_t uv_get_available_memory(void);

#endif
