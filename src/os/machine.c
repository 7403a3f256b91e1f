// The machine's name, uptime, load and memory.
//
// /proc is asked before sysinfo, because containers rewrite it to describe themselves.
#include "os/machine.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <uv.h>

#include "base/error.h"
#include "base/output.h"
#include "os/cgroup.h"
#include "os/pseudo_file.h"

int uv_os_uname(uv_utsname_t *buffer) {
  if (buffer == NULL)
    return UV_EINVAL;
  struct utsname names = {0};
  int error = gy_result(uname(&names));
  snprintf(buffer->sysname, sizeof buffer->sysname, "%s", names.sysname);
  snprintf(buffer->release, sizeof buffer->release, "%s", names.release);
  snprintf(buffer->version, sizeof buffer->version, "%s", names.version);
  snprintf(buffer->machine, sizeof buffer->machine, "%s", names.machine);
  return error;
}

int uv_os_gethostname(char *buffer, size_t *size) {
  if (!gy_output_is_valid(buffer, size))
    return UV_EINVAL;
  struct utsname names;
  return uname(&names) == 0 ? gy_output_string(names.nodename, buffer, size) : gy_last_error();
}

// All zeros if the kernel refuses.
static struct sysinfo kernel_figures(void) {
  struct sysinfo figures = {0};
  sysinfo(&figures);
  return figures;
}

int gy_uptime(double *uptime) {
  if (gy_read_numbers("/proc/uptime", uptime, 1) == 0)
    return 0;
  *uptime = (double)kernel_figures().uptime;
  return *uptime > 0 ? 0 : UV_ENOSYS;
}

void uv_loadavg(double avg[3]) {
  if (gy_read_numbers("/proc/loadavg", avg, 3) == 0)
    return;
  struct sysinfo figures = kernel_figures();
  for (int i = 0; i < 3; i++)
    avg[i] = (double)figures.loads[i] / (1 << SI_LOAD_SHIFT);
}

// In bytes; 0 if unknown.
static uint64_t memory_figure(const char *label) {
  char text[512]; // the lines that we want come first
  const char *line = gy_read_text("/proc/meminfo", text, sizeof text) ? NULL : strstr(text, label);
  return line != NULL ? strtoumax(line + strlen(label), NULL, 10) * 1024 : 0;
}

uint64_t uv_get_total_memory(void) {
  uint64_t bytes = memory_figure("MemTotal:");
  if (bytes > 0)
    return bytes;
  struct sysinfo figures = kernel_figures();
  return (uint64_t)figures.totalram * figures.mem_unit;
}

uint64_t uv_get_free_memory(void) {
  uint64_t bytes = memory_figure("MemAvailable:");
  if (bytes > 0)
    return bytes;
  struct sysinfo figures = kernel_figures();
  return (uint64_t)figures.freeram * figures.mem_unit;
}

uint64_t uv_get_constrained_memory(void) {
  return gy_cgroup_memory().limit_bytes;
}

uint64_t uv_get_available_memory(void) {
  gy_memory_share share = gy_cgroup_memory();
  if (share.limit_bytes == 0 || share.limit_bytes > uv_get_total_memory())
    return uv_get_free_memory();
  return share.limit_bytes - MIN(share.used_bytes, share.limit_bytes);
}
