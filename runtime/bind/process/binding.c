#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <openssl/opensslv.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bind/process/parts.h"
#include "core/main.h"
#include "core/task.h"
#include "core/thread.h"

#if defined(__x86_64__)
#define ARCHITECTURE "x64"
#elif defined(__aarch64__)
#define ARCHITECTURE "arm64"
#else
#define ARCHITECTURE "unknown"
#endif

static JSValue command_line(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  JSValue list = JS_NewArray(ctx);
  bool failed = false;
  for (int i = 0; i < rt_start.argc && !failed; i++) {
    failed = rt_set_index(ctx, list, i, rt_string_from_cstring(ctx, rt_start.argv[i]));
  }
  return rt_unless_failed(ctx, list, failed);
}

static JSValue exec_path(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  char path[PATH_MAX];
  size_t length = sizeof path;
  /* A bare root may have no /proc. The kernel also tells the name that it was given to run. */
  /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
  const char *given = (const char *)getauxval(AT_EXECFN);
  bool is_found = uv_exepath(path, &length) == 0 || realpath(given, path) != NULL;
  return rt_string_from_cstring(ctx, is_found ? path : given);
}

static JSValue versions(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  JSValue facts = JS_NewObject(ctx);
  bool failed = rt_set(ctx, facts, "gyre", JS_NewString(ctx, rt_start.version)) ||
                rt_set(ctx, facts, "openssl", JS_NewString(ctx, OPENSSL_VERSION_STR)) ||
                rt_set(ctx, facts, "uv", JS_NewString(ctx, uv_version_string()));
  return rt_unless_failed(ctx, facts, failed);
}

static JSValue get_pid(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                       int parent) {
  return JS_NewInt32(ctx, parent ? getppid() : getpid());
}

static JSValue get_directory(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  char path[PATH_MAX];
  size_t length = sizeof path;
  int status = uv_cwd(path, &length);
  return status < 0 ? rt_throw_uv(ctx, status, "uv_cwd") : rt_string_from_utf8(ctx, path, length);
}

static JSValue set_directory(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  const char *path = rt_to_cstring(ctx, argv[0]);
  if (path == NULL)
    return JS_EXCEPTION;
  int status = uv_chdir(path);
  JS_FreeCString(ctx, path);
  return JS_NewInt32(ctx, status);
}

/* Reading the mask means setting it for a moment, which would change the mode of a file that the
 * pool makes just then. So it is read once, at the start. */
static _Atomic mode_t current_mask;

static void read_mask(void) {
  current_mask = umask(0777);
  umask(current_mask);
}

static JSValue swap_mask(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  if (JS_IsUndefined(argv[0]))
    return JS_NewUint32(ctx, current_mask);
  uint32_t mask;
  if (rt_to_uint32(ctx, argv[0], &mask) < 0)
    return JS_EXCEPTION;
  current_mask = mask & 0777;
  return JS_NewUint32(ctx, umask(current_mask));
}

static JSValue title(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  if (!JS_IsUndefined(argv[0])) {
    const char *given = JS_ToCString(ctx, argv[0]);
    if (given == NULL)
      return JS_EXCEPTION;
    uv_set_process_title(given);
    JS_FreeCString(ctx, given);
  }
  char text[PATH_MAX];
  return rt_string_from_cstring(ctx, uv_get_process_title(text, sizeof text) == 0 ? text : "gyre");
}

static JSValue send_signal(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int32_t pid, number;
  if (rt_to_int32(ctx, argv[0], &pid) < 0 || rt_to_int32(ctx, argv[1], &number) < 0) {
    return JS_EXCEPTION;
  }
  if (pid == getpid() && number != 0)
    rt_flush_output();
  return JS_NewInt32(ctx, uv_kill(pid, number));
}

static JSValue end_process(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int32_t code;
  if (JS_ToInt32(ctx, &code, argv[0]) < 0)
    return JS_EXCEPTION;
  if (rt_worker == NULL)
    rt_exit(code);
  rt_halt(code);
  return rt_throw_halted(ctx);
}

static JSValue abort_process(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_flush_output();
  uv_tty_reset_mode();
  abort();
}

static void free_strings(JSContext *ctx, const char **strings) {
  for (size_t i = 0; strings != NULL && strings[i] != NULL; i++)
    JS_FreeCString(ctx, strings[i]);
  js_free(ctx, (void *)strings);
}

/* A NULL-terminated list. */
static const char **to_strings(JSContext *ctx, JSValueConst array) {
  uint32_t count;
  if (rt_array_length(ctx, array, &count) < 0)
    return NULL;
  const char **strings = js_mallocz(ctx, ((size_t)count + 1) * sizeof *strings);
  for (uint32_t i = 0; strings != NULL && i < count; i++) {
    JSValue element = JS_GetPropertyUint32(ctx, array, i);
    strings[i] = rt_to_cstring(ctx, element);
    JS_FreeValue(ctx, element);
    if (strings[i] == NULL) {
      free_strings(ctx, strings);
      return NULL;
    }
  }
  return strings;
}

static JSValue replace_process(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  const char *file = rt_to_cstring(ctx, argv[0]);
  const char **arguments = file == NULL ? NULL : to_strings(ctx, argv[1]);
  const char **environment = arguments == NULL ? NULL : to_strings(ctx, argv[2]);
  JSValue status = JS_EXCEPTION;
  if (environment != NULL) {
    rt_flush_output();
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
      fcntl(fd, F_SETFD, 0);
    execve(file, (char **)arguments, (char **)environment);
    status = JS_NewInt32(ctx, -errno);
  }
  JS_FreeCString(ctx, file);
  free_strings(ctx, arguments);
  free_strings(ctx, environment);
  return status;
}

static JSValue next_tick(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  if (!JS_IsFunction(ctx, argv[0])) {
    return rt_throw_argument_type(ctx, "callback", "function", argv[0]);
  }
  return rt_queue_tick(ctx, argc, argv) < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

static JSValue run_microtasks(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_run_microtasks();
  return JS_UNDEFINED;
}

static JSValue is_terminal(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int32_t fd;
  return rt_to_int32(ctx, argv[0], &fd) < 0 ? JS_EXCEPTION : JS_NewBool(ctx, isatty(fd));
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("commandLine", 0, command_line),
    JS_CFUNC_DEF("execPath", 0, exec_path),
    JS_CFUNC_DEF("versions", 0, versions),
    JS_PROP_STRING_DEF("arch", ARCHITECTURE, JS_PROP_C_W_E),
    JS_CFUNC_MAGIC_DEF("pid", 0, get_pid, false),
    JS_CFUNC_MAGIC_DEF("ppid", 0, get_pid, true),
    JS_CFUNC_DEF("cwd", 0, get_directory),
    JS_CFUNC_DEF("chdir", 1, set_directory),
    JS_CFUNC_DEF("umask", 1, swap_mask),
    JS_CFUNC_DEF("title", 1, title),
    JS_CFUNC_DEF("kill", 2, send_signal),
    JS_CFUNC_DEF("exit", 1, end_process),
    JS_CFUNC_DEF("abort", 0, abort_process),
    JS_CFUNC_DEF("execve", 3, replace_process),
    JS_CFUNC_DEF("nextTick", 1, next_tick),
    JS_CFUNC_DEF("runMicrotasks", 0, run_microtasks),
    JS_CFUNC_DEF("isTerminal", 1, is_terminal),
};

int rt_bind_process(JSContext *ctx, JSValue exports) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_mask);
  bool failed = RT_EXPORT(ctx, exports, functions) < 0 || rt_export_environment(ctx, exports) < 0 ||
                rt_export_credentials(ctx, exports) < 0 || rt_export_usage(ctx, exports) < 0 ||
                rt_export_output(ctx, exports) < 0;
  return failed ? -1 : 0;
}
