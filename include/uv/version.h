/* The version of libuv whose API and ABI libgyre provides. */
#ifndef UV_VERSION_H
#define UV_VERSION_H

#include "types.h"

#define UV_VERSION_MAJOR 1
#define UV_VERSION_MINOR 52
#define UV_VERSION_PATCH 1
#define UV_VERSION_IS_RELEASE 0
#define UV_VERSION_SUFFIX "gyre"
#define UV_VERSION_HEX (UV_VERSION_MAJOR * 0x10000 + UV_VERSION_MINOR * 0x100 + UV_VERSION_PATCH)

/* UV_VERSION_HEX of the library that is running. */
UV_EXTERN unsigned int uv_version(void);
UV_EXTERN const char *uv_version_string(void);

#endif
