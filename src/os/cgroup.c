#include "os/cgroup.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

#include "os/pseudo_file.h"

#define MOUNT_POINT "/sys/fs/cgroup"

typedef struct {
  const char *controller;
  int version; // 0 until found
  char folder[PATH_MAX];
  size_t root_length; // of the part of `folder` that names the hierarchy
} cgroup;

static bool lists(char *comma_separated, const char *wanted) {
  while (comma_separated != NULL) {
    if (strcmp(strsep(&comma_separated, ","), wanted) == 0)
      return true;
  }
  return false;
}

// A line is "ID:CONTROLLERS:PATH". Version 2 names no controllers, and has those that no line of
// version 1 claims.
static int match_membership(char *line, void *context) {
  cgroup *group = context;
  strsep(&line, ":");
  char *controllers = strsep(&line, ":");
  if (line == NULL)
    return 0;
  bool is_unified = controllers[0] == '\0';
  if (!is_unified && !lists(controllers, group->controller))
    return 0;
  group->version = is_unified ? 2 : 1;
  group->root_length = snprintf(group->folder, sizeof group->folder, MOUNT_POINT "/%s",
                                is_unified ? "" : group->controller);
  snprintf(group->folder + group->root_length, sizeof group->folder - group->root_length, "%s",
           line);
  return !is_unified;
}

static bool find_cgroup(cgroup *group, const char *controller) {
  *group = (cgroup){.controller = controller};
  if (gy_each_line("/proc/self/cgroup", match_membership, group) < 0 || group->version == 0)
    return false;
  // A container may be told its path on the host, yet have its own group mounted as the root.
  if (access(group->folder, F_OK) != 0)
    group->folder[group->root_length] = '\0';
  return true;
}

static bool move_to_parent(cgroup *group) {
  char *last_slash = strrchr(group->folder + group->root_length, '/');
  if (last_slash != NULL)
    *last_slash = '\0';
  return last_slash != NULL;
}

// The number in a given column of one of the group's files; 0 if unreadable, and UINT64_MAX for
// each way of saying that there is no limit: "max", -1, and the last page below 2^63.
static uint64_t read_setting(const cgroup *group, const char *file, int column) {
  char path[PATH_MAX + NAME_MAX];
  char text[64];
  snprintf(path, sizeof path, "%s/%s", group->folder, file);
  if (gy_read_text(path, text, sizeof text) < 0)
    return 0;
  const char *field = text;
  for (; column > 0; column--)
    field = strchrnul(field, ' ') + (strchr(field, ' ') != NULL);
  uint64_t value = strncmp(field, "max", 3) == 0 ? UINT64_MAX : strtoumax(field, NULL, 10);
  return value > (uint64_t)(INT64_MAX - getpagesize()) ? UINT64_MAX : value;
}

gy_memory_share gy_cgroup_memory(void) {
  static const struct {
    const char *hard_limit, *soft_limit, *usage;
  } files[] = {
      [1] = {"memory.limit_in_bytes", "memory.soft_limit_in_bytes", "memory.usage_in_bytes"},
      [2] = {"memory.max", "memory.high", "memory.current"},
  };
  cgroup group;
  if (!find_cgroup(&group, "memory"))
    return (gy_memory_share){0, 0};
  uint64_t hard_limit = read_setting(&group, files[group.version].hard_limit, 0);
  uint64_t soft_limit = read_setting(&group, files[group.version].soft_limit, 0);
  return (gy_memory_share){
      .limit_bytes = soft_limit > 0 ? MIN(hard_limit, soft_limit) : hard_limit,
      .used_bytes = read_setting(&group, files[group.version].usage, 0),
  };
}

static uint64_t own_cpu_quota(const cgroup *group) {
  bool is_unified = group->version == 2;
  uint64_t quota_us = read_setting(group, is_unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
  if (quota_us == 0 || quota_us == UINT64_MAX)
    return UINT64_MAX;
  uint64_t period_us =
      is_unified ? read_setting(group, "cpu.max", 1) : read_setting(group, "cpu.cfs_period_us", 0);
  return period_us > 0 ? quota_us / period_us : UINT64_MAX;
}

// The quotas of a group's ancestors bind it too.
uint64_t gy_cgroup_cpus(void) {
  uint64_t fewest = UINT64_MAX;
  cgroup group;
  for (bool more = find_cgroup(&group, "cpu"); more; more = move_to_parent(&group)) {
    uint64_t quota = own_cpu_quota(&group);
    fewest = MIN(fewest, quota);
  }
  return fewest;
}
