// Environment variables, and the folders and paths of this process.
#include <stdlib.h>
#include <uv.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/output.h"

int uv_os_environ(uv_env_item_t **envitems, int *count) {
  *envitems = NULL;
  *count = 0;
  int total = 0;
  while (environ != NULL && environ[total] != NULL)
    total++;
  uv_env_item_t *items = gy_calloc(total, sizeof *items);
  if (items == NULL)
    return UV_ENOMEM;

  int filled = 0;
  for (int i = 0; i < total; i++) {
    size_t name_length = strcspn(environ[i], "=");
    if (environ[i][name_length] != '=')
      continue;
    char *copy = gy_strdup(environ[i]);
    if (copy == NULL) {
      uv_os_free_environ(items, filled);
      return UV_ENOMEM;
    }
    copy[name_length] = '\0';
    items[filled++] = (uv_env_item_t){.name = copy, .value = copy + name_length + 1};
  }
  *envitems = items;
  *count = filled;
  return 0;
}

void uv_os_free_environ(uv_env_item_t *envitems, int count) {
  while (count > 0)
    gy_free(envitems[--count].name); // the value is in the same block
  gy_free(envitems);
}

int uv_os_getenv(const char *name, char *buffer, size_t *size) {
  if (name == NULL || !gy_output_is_valid(buffer, size))
    return UV_EINVAL;
  const char *value = getenv(name);
  return value != NULL ? gy_output_string(value, buffer, size) : UV_ENOENT;
}

int uv_os_setenv(const char *name, const char *value) {
  return name != NULL && value != NULL ? gy_result(setenv(name, value, true)) : UV_EINVAL;
}

int uv_os_unsetenv(const char *name) {
  return name != NULL ? gy_result(unsetenv(name)) : UV_EINVAL;
}

int uv_os_homedir(char *buffer, size_t *size) {
  int error = uv_os_getenv("HOME", buffer, size);
  if (error != UV_ENOENT)
    return error;
  uv_passwd_t account;
  error = uv_os_get_passwd(&account);
  if (error < 0)
    return error;
  error = gy_output_string(account.homedir, buffer, size);
  uv_os_free_passwd(&account);
  return error;
}

static const char *temporary_folder(void) {
  static const char *const variables[] = {"TMPDIR", "TMP", "TEMP", "TEMPDIR"};
  for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
    const char *folder = getenv(variables[i]);
    if (folder != NULL)
      return folder;
  }
  return "/tmp";
}

int uv_os_tmpdir(char *buffer, size_t *size) {
  if (!gy_output_is_valid(buffer, size))
    return UV_EINVAL;
  const char *folder = temporary_folder();
  size_t length = strlen(folder);
  bool has_final_slash = length > 1 && folder[length - 1] == '/';
  return gy_output_text(folder, length - has_final_slash, buffer, size);
}

int uv_cwd(char *buffer, size_t *size) {
  if (!gy_output_is_valid(buffer, size))
    return UV_EINVAL;
  char *folder = getcwd(NULL, 0);
  if (folder == NULL)
    return gy_last_error();
  int error = gy_output_string(folder, buffer, size);
  free(folder);
  return error;
}

int uv_chdir(const char *dir) {
  return gy_result(chdir(dir));
}

int uv_exepath(char *buffer, size_t *size) {
  if (!gy_output_is_valid(buffer, size))
    return UV_EINVAL;
  ssize_t length = gy_result(readlink("/proc/self/exe", buffer, *size));
  if (length < 0)
    return (int)length;
  *size = MIN((size_t)length, *size - 1);
  buffer[*size] = '\0';
  return 0;
}
