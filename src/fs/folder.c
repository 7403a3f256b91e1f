// Listing folders.
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "fs/request.h"

static uv_dirent_type_t type_of(const struct dirent *entry) {
  switch (entry->d_type) {
  case DT_REG: return UV_DIRENT_FILE;
  case DT_DIR: return UV_DIRENT_DIR;
  case DT_LNK: return UV_DIRENT_LINK;
  case DT_FIFO: return UV_DIRENT_FIFO;
  case DT_SOCK: return UV_DIRENT_SOCKET;
  case DT_CHR: return UV_DIRENT_CHAR;
  case DT_BLK: return UV_DIRENT_BLOCK;
  default: return UV_DIRENT_UNKNOWN;
  }
}

static int is_listed(const struct dirent *entry) {
  return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int by_bytes(const struct dirent **a, const struct dirent **b) {
  return strcmp((*a)->d_name, (*b)->d_name);
}

// The list is the C library's, so it is not freed through our allocator.
ssize_t gy_fs_scan_folder(uv_fs_t *req) {
  struct dirent **entries = NULL;
  int count = GY_RETRY(scandir(req->path, &entries, is_listed, by_bytes));
  if (count > 0)
    req->ptr = entries;
  else if (count == 0)
    free(entries);
  return count;
}

void gy_fs_free_scan(uv_fs_t *req) {
  struct dirent **entries = req->ptr;
  for (ssize_t i = 0; i < req->result; i++)
    free(entries[i]);
  free(entries);
  req->ptr = NULL;
}

int uv_fs_scandir_next(uv_fs_t *req, uv_dirent_t *ent) {
  if (req->result < 0)
    return req->result;
  if (req->ptr != NULL && req->u.next_entry == (size_t)req->result)
    gy_fs_free_scan(req);
  if (req->ptr == NULL)
    return UV_EOF;
  const struct dirent *entry = ((struct dirent **)req->ptr)[req->u.next_entry++];
  *ent = (uv_dirent_t){entry->d_name, type_of(entry)};
  return 0;
}

ssize_t gy_fs_open_folder(uv_fs_t *req) {
  uv_dir_t *folder = gy_calloc(1, sizeof *folder);
  if (folder == NULL)
    return UV_ENOMEM;
  folder->dir = opendir(req->path);
  if (folder->dir == NULL) {
    gy_free(folder);
    return gy_last_error();
  }
  req->ptr = folder;
  return 0;
}

void gy_fs_free_entries(uv_dirent_t *entries, ssize_t count) {
  for (ssize_t i = 0; i < count; i++) {
    gy_free(entries[i].name);
    entries[i].name = NULL;
  }
}

ssize_t gy_fs_read_folder(uv_dir_t *folder) {
  size_t count = 0;
  int error = 0;
  while (count < folder->nentries && error == 0) {
    errno = 0;
    const struct dirent *entry = readdir(folder->dir);
    if (entry == NULL) {
      error = -errno;
      break;
    }
    if (!is_listed(entry))
      continue;
    folder->dirents[count] = (uv_dirent_t){gy_strdup(entry->d_name), type_of(entry)};
    error = folder->dirents[count++].name == NULL ? UV_ENOMEM : 0;
  }
  if (error != 0)
    gy_fs_free_entries(folder->dirents, count);
  return error != 0 ? error : (ssize_t)count;
}

ssize_t gy_fs_close_folder(uv_fs_t *req) {
  uv_dir_t *folder = req->ptr;
  if (folder->dir != NULL)
    closedir(folder->dir);
  gy_free(folder);
  req->ptr = NULL;
  return 0;
}
