/* The descriptors that a worker closes when it ends. On the main thread these do nothing. */
#ifndef RT_BIND_FS_DESCRIPTORS_H
#define RT_BIND_FS_DESCRIPTORS_H

#include <quickjs.h>
#include <stdbool.h>

void fs_note_opened(int fd);
/* Whoever closes a descriptor, or hands it to something that will, disowns it. */
void fs_own_descriptor(int fd, bool owns);
int fs_export_descriptors(JSContext *ctx, JSValueConst exports);

#endif
