#include <limits.h>
#include <stdio.h>

#include "bind/os/constants.h"
#include "core/runtime.h"

static int set_text(JSContext *ctx, JSValueConst object, const char *name, const char *text) {
  return rt_set(ctx, object, name, text ? rt_string_from_cstring(ctx, text) : JS_NULL);
}

static int set_number(JSContext *ctx, JSValueConst object, const char *name, int64_t number) {
  return rt_set(ctx, object, name, JS_NewInt64(ctx, number));
}

static JSValue os_uname(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  uv_utsname_t names;
  int status = uv_os_uname(&names);
  if (status < 0)
    return rt_throw_uv(ctx, status, "uv_os_uname");
  JSValue result = JS_NewObject(ctx);
  return rt_unless_failed(ctx, result,
                          set_text(ctx, result, "type", names.sysname) ||
                              set_text(ctx, result, "release", names.release) ||
                              set_text(ctx, result, "version", names.version) ||
                              set_text(ctx, result, "machine", names.machine));
}

enum {
  HOST_NAME,
  HOME_DIRECTORY
};

static JSValue os_text(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int which) {
  char text[PATH_MAX];
  size_t length = sizeof text;
  int status = (which == HOST_NAME ? uv_os_gethostname : uv_os_homedir)(text, &length);
  return status < 0 ? JS_NewInt32(ctx, status) : rt_string_from_utf8(ctx, text, length);
}

static JSValue os_user_info(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  uv_passwd_t account;
  int status = uv_os_get_passwd(&account);
  if (status < 0)
    return JS_NewInt32(ctx, status);
  JSValue user = JS_NewObjectProto(ctx, JS_NULL);
  bool failed = set_number(ctx, user, "uid", account.uid) ||
                set_number(ctx, user, "gid", account.gid) ||
                set_text(ctx, user, "username", account.username) ||
                set_text(ctx, user, "homedir", account.homedir) ||
                set_text(ctx, user, "shell", account.shell);
  uv_os_free_passwd(&account);
  return rt_unless_failed(ctx, user, failed);
}

static JSValue describe_cpu(JSContext *ctx, const uv_cpu_info_t *info) {
  JSValue times = JS_NewObject(ctx);
  JSValue cpu = JS_NewObject(ctx);
  bool failed = set_number(ctx, times, "user", info->cpu_times.user) ||
                set_number(ctx, times, "nice", info->cpu_times.nice) ||
                set_number(ctx, times, "sys", info->cpu_times.sys) ||
                set_number(ctx, times, "idle", info->cpu_times.idle) ||
                set_number(ctx, times, "irq", info->cpu_times.irq) ||
                set_text(ctx, cpu, "model", info->model) ||
                set_number(ctx, cpu, "speed", info->speed) ||
                rt_set(ctx, cpu, "times", JS_DupValue(ctx, times));
  JS_FreeValue(ctx, times);
  return rt_unless_failed(ctx, cpu, failed);
}

static JSValue os_cpus(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  uv_cpu_info_t *cpus;
  int count;
  JSValue list = JS_NewArray(ctx);
  if (uv_cpu_info(&cpus, &count) < 0)
    return list;
  bool failed = false;
  for (int i = 0; i < count && !failed; i++)
    failed = rt_set_index(ctx, list, i, describe_cpu(ctx, &cpus[i]));
  uv_free_cpu_info(cpus, count);
  return rt_unless_failed(ctx, list, failed);
}

static JSValue describe_interface(JSContext *ctx, const uv_interface_address_t *info) {
  char address[INET6_ADDRSTRLEN] = "", netmask[INET6_ADDRSTRLEN] = "", mac[18];
  int family = info->address.address4.sin_family;
  bool is_v6 = family == AF_INET6;
  const uint8_t *mask = is_v6 ? info->netmask.netmask6.sin6_addr.s6_addr
                              : (const uint8_t *)&info->netmask.netmask4.sin_addr;
  int prefix = 0;
  for (int i = 0; i < (is_v6 ? 16 : 4); i++)
    prefix += __builtin_popcount(mask[i]);
  uv_ip_name((const struct sockaddr *)&info->address, address, sizeof address);
  uv_inet_ntop(family, mask, netmask, sizeof netmask);
  const uint8_t *id = (const uint8_t *)info->phys_addr;
  snprintf(mac, sizeof mac, "%02x:%02x:%02x:%02x:%02x:%02x", id[0], id[1], id[2], id[3], id[4],
           id[5]);

  JSValue entry = JS_NewObject(ctx);
  return rt_unless_failed(
      ctx, entry,
      set_text(ctx, entry, "name", info->name) || set_text(ctx, entry, "address", address) ||
          set_text(ctx, entry, "netmask", netmask) ||
          set_text(ctx, entry, "family", is_v6 ? "IPv6" : "IPv4") ||
          set_text(ctx, entry, "mac", mac) ||
          rt_set(ctx, entry, "internal", JS_NewBool(ctx, info->is_internal)) ||
          set_number(ctx, entry, "prefix", prefix) ||
          (is_v6 && set_number(ctx, entry, "scopeid", info->address.address6.sin6_scope_id)));
}

static JSValue os_interfaces(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  uv_interface_address_t *entries;
  int count;
  int status = uv_interface_addresses(&entries, &count);
  if (status < 0)
    return JS_NewInt32(ctx, status);
  JSValue list = JS_NewArray(ctx);
  bool failed = false;
  for (int i = 0; i < count && !failed; i++)
    failed = rt_set_index(ctx, list, i, describe_interface(ctx, &entries[i]));
  uv_free_interface_addresses(entries, count);
  return rt_unless_failed(ctx, list, failed);
}

static JSValue os_loadavg(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  double loads[3];
  uv_loadavg(loads);
  JSValue list = JS_NewArray(ctx);
  bool failed = false;
  for (int i = 0; i < 3 && !failed; i++)
    failed = rt_set_index(ctx, list, i, JS_NewFloat64(ctx, loads[i]));
  return rt_unless_failed(ctx, list, failed);
}

enum {
  UPTIME,
  TOTAL_MEMORY,
  FREE_MEMORY,
  PARALLELISM
};

static JSValue os_figure(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                         int which) {
  if (which == TOTAL_MEMORY)
    return JS_NewInt64(ctx, uv_get_total_memory());
  if (which == FREE_MEMORY)
    return JS_NewInt64(ctx, uv_get_free_memory());
  if (which == PARALLELISM)
    return JS_NewInt64(ctx, uv_available_parallelism());
  double seconds;
  int status = uv_uptime(&seconds);
  return JS_NewFloat64(ctx, status < 0 ? status : seconds);
}

static JSValue os_get_priority(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int32_t pid;
  int niceness;
  if (rt_to_int32(ctx, argv[0], &pid) < 0)
    return JS_EXCEPTION;
  int status = uv_os_getpriority(pid, &niceness);
  return JS_NewInt32(ctx, status < 0 ? status : niceness + 20);
}

static JSValue os_set_priority(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int32_t pid, niceness;
  if (rt_to_int32(ctx, argv[0], &pid) < 0 || rt_to_int32(ctx, argv[1], &niceness) < 0)
    return JS_EXCEPTION;
  return JS_NewInt32(ctx, uv_os_setpriority(pid, niceness));
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("uname", 0, os_uname),
    JS_CFUNC_MAGIC_DEF("hostname", 0, os_text, HOST_NAME),
    JS_CFUNC_MAGIC_DEF("homedir", 0, os_text, HOME_DIRECTORY),
    JS_CFUNC_DEF("userInfo", 0, os_user_info),
    JS_CFUNC_DEF("cpus", 0, os_cpus),
    JS_CFUNC_DEF("interfaces", 0, os_interfaces),
    JS_CFUNC_DEF("loadavg", 0, os_loadavg),
    JS_CFUNC_MAGIC_DEF("uptime", 0, os_figure, UPTIME),
    JS_CFUNC_MAGIC_DEF("totalmem", 0, os_figure, TOTAL_MEMORY),
    JS_CFUNC_MAGIC_DEF("freemem", 0, os_figure, FREE_MEMORY),
    JS_CFUNC_MAGIC_DEF("availableParallelism", 0, os_figure, PARALLELISM),
    JS_CFUNC_DEF("getPriority", 1, os_get_priority),
    JS_CFUNC_DEF("setPriority", 2, os_set_priority),
};

int rt_bind_os(JSContext *ctx, JSValue exports) {
  return rt_export_os_constants(ctx, exports) < 0 ? -1 : RT_EXPORT(ctx, exports, functions);
}
