#include "bind/child/launch.h"

static int read_string(JSContext *ctx, JSValueConst object, const char *name, const char **text) {
  JSValue value = JS_GetPropertyStr(ctx, object, name);
  bool failed = JS_IsException(value) ||
                (!JS_IsUndefined(value) && (*text = rt_to_cstring(ctx, value)) == NULL);
  JS_FreeValue(ctx, value);
  return failed ? -1 : 0;
}

/* Sets `*list` even on failure; NULL ends it. */
static int read_strings(JSContext *ctx, JSValueConst object, const char *name, char ***list) {
  JSValue array = JS_GetPropertyStr(ctx, object, name);
  uint32_t count = 0;
  bool failed = JS_IsException(array) || rt_array_length(ctx, array, &count) < 0 ||
                (*list = js_mallocz(ctx, ((size_t)count + 1) * sizeof **list)) == NULL;
  for (uint32_t i = 0; i < count && !failed; i++) {
    JSValue item = JS_GetPropertyUint32(ctx, array, i);
    failed = JS_IsException(item) || ((*list)[i] = (char *)rt_to_cstring(ctx, item)) == NULL;
    JS_FreeValue(ctx, item);
  }
  JS_FreeValue(ctx, array);
  return failed ? -1 : 0;
}

static void free_strings(JSContext *ctx, char **list) {
  for (char **item = list; item != NULL && *item != NULL; item++)
    JS_FreeCString(ctx, *item);
  js_free(ctx, list);
}

/* Returns whether the property is set, or -1. */
static int read_id(JSContext *ctx, JSValueConst object, const char *name, uint32_t *id) {
  JSValue value = JS_GetPropertyStr(ctx, object, name);
  int status = JS_IsUndefined(value)                                       ? 0
               : JS_IsException(value) || rt_to_uint32(ctx, value, id) < 0 ? -1
                                                                           : 1;
  JS_FreeValue(ctx, value);
  return status;
}

static int read_flags(JSContext *ctx, JSValueConst object, uv_process_options_t *options) {
  int has_uid = read_id(ctx, object, "uid", &options->uid);
  int has_gid = has_uid < 0 ? -1 : read_id(ctx, object, "gid", &options->gid);
  if (has_gid < 0)
    return -1;
  JSValue value = JS_GetPropertyStr(ctx, object, "detached");
  int detached = JS_ToBool(ctx, value);
  JS_FreeValue(ctx, value);
  options->flags = (has_uid ? UV_PROCESS_SETUID : 0) | (has_gid ? UV_PROCESS_SETGID : 0) |
                   (detached > 0 ? UV_PROCESS_DETACHED : 0);
  return detached < 0 ? -1 : 0;
}

static int read_container(JSContext *ctx, JSValueConst value, uv_stdio_container_t *container) {
  if (JS_IsException(value))
    return -1;
  if (JS_IsObject(value))
    container->flags = UV_CREATE_PIPE | UV_READABLE_PIPE | UV_WRITABLE_PIPE;
  if (!JS_IsNumber(value))
    return 0;
  container->flags = UV_INHERIT_FD;
  return rt_to_int32(ctx, value, &container->data.fd);
}

static int read_stdio(JSContext *ctx, JSValueConst object, child_launch *launch) {
  uv_process_options_t *options = &launch->options;
  JSValue array = JS_GetPropertyStr(ctx, object, "stdio");
  uint32_t count = 0;
  bool failed =
      JS_IsException(array) || rt_array_length(ctx, array, &count) < 0 ||
      (options->stdio = js_mallocz(ctx, ((size_t)count + 1) * sizeof *options->stdio)) == NULL ||
      (launch->stdio = js_mallocz(ctx, ((size_t)count + 1) * sizeof *launch->stdio)) == NULL;
  for (uint32_t i = 0; i < count && !failed; i++, options->stdio_count++) {
    launch->stdio[i] = JS_GetPropertyUint32(ctx, array, i);
    failed = read_container(ctx, launch->stdio[i], &options->stdio[i]) < 0;
  }
  JS_FreeValue(ctx, array);
  return failed ? -1 : 0;
}

int child_launch_read(JSContext *ctx, JSValueConst value, child_launch *launch) {
  *launch = (child_launch){0};
  uv_process_options_t *options = &launch->options;
  if (read_string(ctx, value, "file", &options->file) < 0 ||
      read_string(ctx, value, "cwd", &options->cwd) < 0 ||
      read_strings(ctx, value, "args", &options->args) < 0 ||
      read_strings(ctx, value, "env", &options->env) < 0 || read_flags(ctx, value, options) < 0 ||
      read_stdio(ctx, value, launch) < 0) {
    return -1;
  }
  if (options->file != NULL)
    return 0;
  JS_ThrowTypeError(ctx, "no file to run");
  return -1;
}

void child_launch_free(JSContext *ctx, child_launch *launch) {
  uv_process_options_t *options = &launch->options;
  JS_FreeCString(ctx, options->file);
  JS_FreeCString(ctx, options->cwd);
  free_strings(ctx, options->args);
  free_strings(ctx, options->env);
  for (int i = 0; i < options->stdio_count; i++)
    JS_FreeValue(ctx, launch->stdio[i]);
  js_free(ctx, options->stdio);
  js_free(ctx, launch->stdio);
}
