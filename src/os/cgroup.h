// What this process's control groups, of either version, allow it.
#ifndef GYRE_OS_CGROUP_H
#define GYRE_OS_CGROUP_H

#include <stdint.h>

typedef struct {
  uint64_t limit_bytes; // 0 if unknown, UINT64_MAX if there is none
  uint64_t used_bytes;
} gy_memory_share;

gy_memory_share gy_cgroup_memory(void);

// The CPU quota in whole CPUs, rounded down; UINT64_MAX if there is none.
uint64_t gy_cgroup_cpus(void);

#endif
