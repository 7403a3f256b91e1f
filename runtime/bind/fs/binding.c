#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bind/fs/descriptors.h"
#include "bind/fs/private.h"
#include "core/archive.h"

#define NAMED(name) JS_PROP_INT32_DEF(#name, name, JS_PROP_ENUMERABLE)
#define ALSO_UV(name)                                                                              \
  NAMED(UV_FS_##name), JS_PROP_INT32_DEF(#name, UV_FS_##name, JS_PROP_ENUMERABLE)

/* clang-format off */
static const JSCFunctionListEntry constants[] = {
    NAMED(UV_FS_SYMLINK_DIR), NAMED(UV_FS_SYMLINK_JUNCTION), NAMED(O_RDONLY), NAMED(O_WRONLY),
    NAMED(O_RDWR), NAMED(UV_DIRENT_UNKNOWN), NAMED(UV_DIRENT_FILE), NAMED(UV_DIRENT_DIR),
    NAMED(UV_DIRENT_LINK), NAMED(UV_DIRENT_FIFO), NAMED(UV_DIRENT_SOCKET), NAMED(UV_DIRENT_CHAR),
    NAMED(UV_DIRENT_BLOCK), NAMED(S_IFMT), NAMED(S_IFREG), NAMED(S_IFDIR), NAMED(S_IFCHR),
    NAMED(S_IFBLK), NAMED(S_IFIFO), NAMED(S_IFLNK), NAMED(S_IFSOCK), NAMED(O_CREAT), NAMED(O_EXCL),
    NAMED(UV_FS_O_FILEMAP), NAMED(UV_FS_O_TEMPORARY), NAMED(UV_FS_O_SHORT_LIVED),
    NAMED(UV_FS_O_SEQUENTIAL), NAMED(UV_FS_O_RANDOM), NAMED(O_NOCTTY), NAMED(O_TRUNC),
    NAMED(O_APPEND), NAMED(O_DIRECTORY), NAMED(O_NOATIME), NAMED(O_NOFOLLOW), NAMED(O_SYNC),
    NAMED(O_DSYNC), NAMED(O_DIRECT), NAMED(O_NONBLOCK), NAMED(S_IRWXU), NAMED(S_IRUSR),
    NAMED(S_IWUSR), NAMED(S_IXUSR), NAMED(S_IRWXG), NAMED(S_IRGRP), NAMED(S_IWGRP), NAMED(S_IXGRP),
    NAMED(S_IRWXO), NAMED(S_IROTH), NAMED(S_IWOTH), NAMED(S_IXOTH), NAMED(F_OK), NAMED(R_OK),
    NAMED(W_OK), NAMED(X_OK),
    ALSO_UV(COPYFILE_EXCL), ALSO_UV(COPYFILE_FICLONE), ALSO_UV(COPYFILE_FICLONE_FORCE),
};
/* clang-format on */

static const JSCFunctionListEntry groups[] = {
    JS_OBJECT_DEF("constants", constants, RT_COUNT(constants), JS_PROP_C_W_E),
};

int rt_bind_fs(JSContext *ctx, JSValue exports) {
  bool failed = fs_export_descriptors(ctx, exports) < 0 || fs_export_operations(ctx, exports) < 0 ||
                fs_export_whole_files(ctx, exports) < 0 || fs_export_directory(ctx, exports) < 0 ||
                fs_export_watchers(ctx, exports) < 0;
  if (failed || RT_EXPORT(ctx, exports, groups) < 0)
    return -1;
  return rt_overlay_archive(ctx, "runtime/lib/archive/fs", exports);
}
