// Lets the tools start, await and stop with their program. tools/launch/binding.js has the types.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "core/runtime.h"
#include "launch/launch.h"

// Points into an ArrayBuffer of NUL-terminated strings. NULL with an exception if it fails.
static char **split(JSContext *ctx, JSValueConst buffer) {
  size_t size, count = 0;
  char *bytes = (char *)JS_GetArrayBuffer(ctx, &size, buffer);
  if (bytes == NULL)
    return NULL;
  for (size_t i = 0; i < size; i++)
    count += bytes[i] == '\0';
  char **strings = js_mallocz(ctx, (count + 1) * sizeof *strings);
  for (size_t i = 0; strings != NULL && i < count; i++, bytes += strlen(bytes) + 1)
    strings[i] = bytes;
  return strings;
}

static JSValue start_program(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  tool_launch launch = {.is_detached = JS_ToBool(ctx, argv[2])};
  for (int fd = 0; fd < TOOL_STREAMS; fd++) {
    if (rt_to_int32(ctx, argv[3 + fd], &launch.streams[fd]) < 0)
      return JS_EXCEPTION;
  }
  JSValue result = JS_EXCEPTION;
  if ((launch.argv = split(ctx, argv[0])) != NULL && (launch.env = split(ctx, argv[1])) != NULL) {
    tool_retake_signals();
    pid_t pid = tool_start_program(&launch);
    result = pid < 0 ? rt_throw_uv(ctx, pid, "spawn") : JS_NewInt32(ctx, pid);
  }
  js_free(ctx, launch.argv);
  js_free(ctx, launch.env);
  return result;
}

static JSValue wait_status(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int32_t pid;
  int status;
  if (rt_to_int32(ctx, argv[0], &pid) < 0)
    return JS_EXCEPTION;
  pid_t found = waitpid(pid, &status, WNOHANG | WUNTRACED);
  if (found < 0)
    return rt_throw_uv(ctx, -errno, "waitpid");
  return found == 0 ? JS_UNDEFINED : JS_NewInt32(ctx, status);
}

static JSValue stop(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int32_t number;
  if (rt_to_int32(ctx, argv[0], &number) < 0)
    return JS_EXCEPTION;
  tool_stop(number);
  return JS_UNDEFINED;
}

static JSValue was_ignored(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int32_t number;
  if (rt_to_int32(ctx, argv[0], &number) < 0)
    return JS_EXCEPTION;
  return JS_NewBool(ctx, tool_was_ignored(number));
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("startProgram", 6, start_program),
    JS_CFUNC_DEF("waitStatus", 1, wait_status),
    JS_CFUNC_DEF("stop", 1, stop),
    JS_CFUNC_DEF("wasIgnored", 1, was_ignored),
};

static bool set_bytes(JSContext *ctx, JSValueConst binding, const char *name, const void *bytes,
                      size_t size) {
  return rt_set(ctx, binding, name, JS_NewArrayBufferCopy(ctx, size > 0 ? bytes : "", size)) == 0;
}

bool tool_bind_program(JSContext *ctx, JSValueConst binding) {
  const tool_inheritance *kept = &tool_inherited;
  return RT_EXPORT(ctx, binding, functions) >= 0 &&
         set_bytes(ctx, binding, "argv", kept->arguments.bytes, kept->arguments.size) &&
         set_bytes(ctx, binding, "environ", kept->environment.bytes, kept->environment.size) &&
         set_bytes(ctx, binding, "inheritedFds", kept->fds, kept->fd_count * sizeof *kept->fds);
}
