/* What the parts of the fs binding share. ../fs.d.ts describes the interface. */
#ifndef RT_BIND_FS_PRIVATE_H
#define RT_BIND_FS_PRIVATE_H

#include "bind/buffer/codec.h"
#include "core/runtime.h"

/* An rt_encoding, or this. */
enum {
  FS_AS_BUFFER = -1
};

/* values.c */

/* A copy of a string or view, with a NUL after it. Release it with js_free. */
char *fs_to_path(JSContext *ctx, JSValueConst value);
int fs_to_encoding(JSContext *ctx, JSValueConst value, int *encoding);
JSValue fs_new_name(JSContext *ctx, const char *name, int encoding);
/* Appends the entry's name, and its type if `typed`, at `*index`. */
int fs_add_entry(JSContext *ctx, JSValueConst list, uint32_t *index, const uv_dirent_t *entry,
                 int encoding, bool typed);
JSValue fs_new_stats(JSContext *ctx, const uv_stat_t *stat, bool bigint);
JSValue fs_new_statfs(JSContext *ctx, const uv_statfs_t *stat, bool bigint);

/* Ends a request by calling back with `result`, which it takes, or with the pending exception. */
void fs_complete(rt_request *request, JSValue result);

/* Each adds its functions or classes to the exports. */
int fs_export_operations(JSContext *ctx, JSValueConst exports);
int fs_export_whole_files(JSContext *ctx, JSValueConst exports);
int fs_export_directory(JSContext *ctx, JSValueConst exports);
int fs_export_watchers(JSContext *ctx, JSValueConst exports);

#endif
