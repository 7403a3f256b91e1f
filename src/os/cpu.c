// The machine's processors.
#include <ctype.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

#include "base/alloc.h"
#include "os/cgroup.h"
#include "os/pseudo_file.h"

// /proc/stat and /proc/cpuinfo both list the online processors in rising order.
typedef struct {
  uv_cpu_info_t *cpus;
  int count;
  int capacity;
  int named_count;
  bool has_model_names;
} survey;

static int speed_mhz(unsigned cpu) {
  char path[96];
  snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%u/cpufreq/scaling_cur_freq", cpu);
  double speed_khz;
  return gy_read_numbers(path, &speed_khz, 1) == 0 ? (int)(speed_khz / 1000) : 0;
}

static int add_cpu(char *line, void *context) {
  survey *found = context;
  if (strncmp(line, "cpu", 3) != 0)
    return 1; // past the processors
  if (!isdigit((unsigned char)line[3]))
    return 0; // their sum

  if (found->count == found->capacity) {
    int capacity = found->capacity * 2 + 8;
    uv_cpu_info_t *grown = gy_realloc(found->cpus, capacity * sizeof *grown);
    if (grown == NULL)
      return UV_ENOMEM;
    found->cpus = grown;
    found->capacity = capacity;
  }
  enum {
    USER,
    NICE,
    SYSTEM,
    IDLE,
    IO_WAIT,
    IRQ,
    COLUMN_COUNT
  };
  uint64_t time_ms[COLUMN_COUNT];
  unsigned number = strtoumax(line + 3, &line, 10);
  for (int i = 0; i < COLUMN_COUNT; i++)
    time_ms[i] = strtoumax(line, &line, 10) * 1000 / sysconf(_SC_CLK_TCK);
  found->cpus[found->count++] = (uv_cpu_info_t){
      .speed = speed_mhz(number),
      .cpu_times = {time_ms[USER], time_ms[NICE], time_ms[SYSTEM], time_ms[IDLE], time_ms[IRQ]},
  };
  return 0;
}

static int name_next_cpu(survey *found, const char *model) {
  char *copy = gy_strdup(model);
  found->cpus[found->named_count++].model = copy;
  return copy != NULL ? 0 : UV_ENOMEM;
}

// On arm64 the kernel gives only a number. These are Arm's designs for servers and small boards.
static const char *name_of_part(uintmax_t number) {
  static const struct {
    uint16_t number;
    char name[14];
  } parts[] = {
      {0xd03, "Cortex-A53"},  {0xd04, "Cortex-A35"},  {0xd05, "Cortex-A55"},
      {0xd07, "Cortex-A57"},  {0xd08, "Cortex-A72"},  {0xd09, "Cortex-A73"},
      {0xd0a, "Cortex-A75"},  {0xd0b, "Cortex-A76"},  {0xd0c, "Neoverse-N1"},
      {0xd0d, "Cortex-A77"},  {0xd40, "Neoverse-V1"}, {0xd41, "Cortex-A78"},
      {0xd49, "Neoverse-N2"}, {0xd4f, "Neoverse-V2"}, {0xd84, "Neoverse-V3"},
      {0xd8e, "Neoverse-N3"},
  };
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
    if (parts[i].number == number)
      return parts[i].name;
  }
  return "unknown";
}

static int add_model(char *line, void *context) {
  survey *found = context;
  const char *separator = strstr(line, ": ");
  if (separator == NULL || found->named_count == found->count)
    return 0;
  if (strncmp(line, "model name", strlen("model name")) == 0) {
    found->has_model_names = true;
    return name_next_cpu(found, separator + 2);
  }
  bool is_part = !found->has_model_names && strncmp(line, "CPU part", strlen("CPU part")) == 0;
  return is_part ? name_next_cpu(found, name_of_part(strtoumax(separator + 2, NULL, 16))) : 0;
}

int uv_cpu_info(uv_cpu_info_t **cpu_infos, int *count) {
  survey found = {0};
  int error = gy_each_line("/proc/stat", add_cpu, &found);
  if (error >= 0 && gy_each_line("/proc/cpuinfo", add_model, &found) == UV_ENOMEM)
    error = UV_ENOMEM;
  while (error >= 0 && found.named_count < found.count)
    error = name_next_cpu(&found, "unknown");
  if (error < 0) {
    uv_free_cpu_info(found.cpus, found.count);
    found = (survey){0};
  }
  *cpu_infos = found.cpus;
  *count = found.count;
  return MIN(error, 0);
}

void uv_free_cpu_info(uv_cpu_info_t *cpu_infos, int count) {
  while (count > 0)
    gy_free(cpu_infos[--count].model);
  gy_free(cpu_infos);
}

unsigned int uv_available_parallelism(void) {
  cpu_set_t allowed;
  long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                   : sysconf(_SC_NPROCESSORS_ONLN);
  uint64_t quota = gy_cgroup_cpus();
  return count > 1 && quota > 1 ? MIN((uint64_t)count, quota) : 1;
}
