// A file request's way from its uv_fs_*() function to its callback.
#ifndef GYRE_FS_REQUEST_H
#define GYRE_FS_REQUEST_H

#include <stdbool.h>
#include <uv.h>

// Sets every field but `data` and the arguments. False if `req` is null.
bool gy_fs_begin(uv_loop_t *loop, uv_fs_t *req, uv_fs_type type, uv_fs_cb cb);

// Keeps the paths, of which the second may be null, and then runs or queues the request.
int gy_fs_start_with_paths(uv_fs_t *req, const char *path, const char *new_path);
int gy_fs_start(uv_fs_t *req);

// perform.c: makes the system calls, and returns the request's result.
ssize_t gy_fs_perform(uv_fs_t *req);

// status.c: the arguments are those of fstatat().
int gy_fs_status(int fd, const char *path, int flags, uv_stat_t *status);

// copy.c
ssize_t gy_fs_copy_file(const char *from, const char *to, int flags);
ssize_t gy_fs_send_file(int to, int from, int64_t offset, size_t length);

// folder.c
ssize_t gy_fs_scan_folder(uv_fs_t *req);
ssize_t gy_fs_open_folder(uv_fs_t *req);
ssize_t gy_fs_read_folder(uv_dir_t *folder);
ssize_t gy_fs_close_folder(uv_fs_t *req);
void gy_fs_free_scan(uv_fs_t *req);
void gy_fs_free_entries(uv_dirent_t *entries, ssize_t count);

#endif
