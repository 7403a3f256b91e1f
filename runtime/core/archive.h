/* The files of a program that `gyre compile` has put in this executable. */
#ifndef RT_CORE_ARCHIVE_H
#define RT_CORE_ARCHIVE_H

#include <quickjs.h>
#include <stddef.h>
#include <stdint.h>

enum {
  RT_ARCHIVE_HEADER_SIZE = 38
};

/* NULL in the gyre command itself. runtime/lib/archive/format.js has the layout. */
const uint8_t *rt_archive(size_t *size);

/* If there is an archive, lets the `overlay` of that built-in wrap a binding's exports. */
int rt_overlay_archive(JSContext *ctx, const char *id, JSValueConst exports);

#endif
