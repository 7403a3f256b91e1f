// Users and groups.
#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <uv.h>

#include "base/alloc.h"
#include "base/error.h"

// Looks up `id` with `scratch` as working space, and fills `result` with copies of what it finds.
typedef int lookup(uv_uid_t id, char *scratch, size_t scratch_size, void *result);

// No limit is known for an entry: a group lists all its members.
static int look_up(lookup *attempt, uv_uid_t id, void *result) {
  if (result == NULL)
    return UV_EINVAL;
  for (size_t size = 2048;;) {
    char *scratch = gy_malloc(size);
    if (scratch == NULL)
      return UV_ENOMEM;
    int error = attempt(id, scratch, size, result);
    gy_free(scratch);
    if (error == UV_ERANGE)
      size *= 2;
    else if (error != UV_EINTR)
      return error;
  }
}

// Copies `text` to *cursor, and moves that past the copy.
static char *append(char **cursor, const char *text) {
  char *copy = *cursor;
  *cursor = stpcpy(copy, text) + 1;
  return copy;
}

// The result is one block, which starts with the name.
static int look_up_user(uv_uid_t id, char *scratch, size_t scratch_size, void *result) {
  struct passwd entry;
  struct passwd *found;
  int error = -getpwuid_r(id, &entry, scratch, scratch_size, &found);
  if (found == NULL)
    return error < 0 ? error : UV_ENOENT;
  char *cursor =
      gy_malloc(strlen(entry.pw_name) + strlen(entry.pw_dir) + strlen(entry.pw_shell) + 3);
  if (cursor == NULL)
    return UV_ENOMEM;
  uv_passwd_t *user = result;
  user->username = append(&cursor, entry.pw_name);
  user->homedir = append(&cursor, entry.pw_dir);
  user->shell = append(&cursor, entry.pw_shell);
  user->uid = entry.pw_uid;
  user->gid = entry.pw_gid;
  return 0;
}

// The result is one block, which starts with the array of members.
static int look_up_group(uv_uid_t id, char *scratch, size_t scratch_size, void *result) {
  struct group entry;
  struct group *found;
  int error = -getgrgid_r(id, &entry, scratch, scratch_size, &found);
  if (found == NULL)
    return error < 0 ? error : UV_ENOENT;
  size_t count = 0;
  size_t text_size = strlen(entry.gr_name) + 1;
  while (entry.gr_mem[count] != NULL)
    text_size += strlen(entry.gr_mem[count++]) + 1;
  char **members = gy_malloc((count + 1) * sizeof *members + text_size);
  if (members == NULL)
    return UV_ENOMEM;
  char *cursor = (char *)(members + count + 1);
  for (size_t i = 0; i < count; i++)
    members[i] = append(&cursor, entry.gr_mem[i]);
  members[count] = NULL;
  *(uv_group_t *)result = (uv_group_t){append(&cursor, entry.gr_name), entry.gr_gid, members};
  return 0;
}

int uv_os_get_passwd(uv_passwd_t *pwd) {
  return look_up(look_up_user, geteuid(), pwd);
}

int uv_os_get_passwd2(uv_passwd_t *pwd, uv_uid_t uid) {
  return look_up(look_up_user, uid, pwd);
}

int uv_os_get_group(uv_group_t *grp, uv_uid_t gid) {
  return look_up(look_up_group, gid, grp);
}

void uv_os_free_passwd(uv_passwd_t *pwd) {
  if (pwd != NULL) {
    gy_free(pwd->username);
    pwd->username = pwd->homedir = pwd->shell = NULL;
  }
}

void uv_os_free_group(uv_group_t *grp) {
  if (grp != NULL) {
    gy_free(grp->members);
    *grp = (uv_group_t){.gid = grp->gid};
  }
}
