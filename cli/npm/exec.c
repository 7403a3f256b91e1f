// The addon by which gyre.js becomes the binary. Node has process.execve() only since 22.15, and
// that leaves SIGPIPE ignored.
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "probe/node_api.h"

static napi_value new_string(napi_env env, const char *text) {
  napi_value value = NULL;
  napi_create_string_utf8(env, text, strlen(text), &value);
  return value;
}

static char *copy_string(napi_env env, napi_value value) {
  size_t length = 0;
  napi_get_value_string_utf8(env, value, NULL, 0, &length);
  char *text = calloc(length + 1, 1);
  if (text == NULL)
    abort();
  napi_get_value_string_utf8(env, value, text, length + 1, NULL);
  return text;
}

// Node's settings for itself, which the binary and a program that it becomes would inherit.
static void undo_node_startup(void) {
  signal(SIGPIPE, SIG_DFL);
  signal(SIGXFSZ, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, NULL);
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
    fcntl(fd, F_SETFD, 0);
}

// Takes a path and its arguments. Returns only to say why that cannot be run.
static napi_value exec(napi_env env, napi_callback_info info) {
  size_t count = 0;
  napi_get_cb_info(env, info, &count, NULL, NULL, NULL);
  napi_value *values = calloc(count + 1, sizeof *values);
  char **words = calloc(count + 1, sizeof *words);
  if (values == NULL || words == NULL)
    abort();
  napi_get_cb_info(env, info, &count, values, NULL, NULL);
  for (size_t i = 0; i < count; i++)
    words[i] = copy_string(env, values[i]);
  assert(count > 0);
  undo_node_startup();
  execv(words[0], words);
  napi_value reason = new_string(env, strerror(errno));
  for (size_t i = 0; i < count; i++)
    free(words[i]);
  free(words);
  free(values);
  return reason;
}

__attribute__((visibility("default"))) napi_value napi_register_module_v1(napi_env env,
                                                                          napi_value exports);

napi_value napi_register_module_v1(napi_env env, napi_value exports) {
  napi_value function;
  napi_create_function(env, "exec", strlen("exec"), exec, NULL, &function);
  napi_set_named_property(env, exports, "exec", function);
  napi_set_named_property(env, exports, "glibc", new_string(env, gnu_get_libc_version()));
  return exports;
}
