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

int gy_fs_send_to_pool(uv_fs_t *req);
void gy_fs_call_back(uv_fs_t *req);

// perform.c: makes the system calls, and returns the request's result.
ssize_t gy_fs_perform(uv_fs_t *req);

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

// cached_read.c
// Takes on a read that the page cache can probably answer. False if it must go to the pool.
bool gy_fs_try_cached_read(uv_fs_t *req);
// Makes the reads taken on so far, so that no later request passes them.
void gy_fs_flush_cached_reads(uv_loop_t *loop);

#endif
