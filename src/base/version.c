#include "base/version.h"

#include <uv.h>

#define QUOTE(token) #token
#define DOTTED(major, minor, patch) QUOTE(major) "." QUOTE(minor) "." QUOTE(patch)

unsigned gy_replaced_version = UV_VERSION_HEX;

unsigned int uv_version(void) {
  return UV_VERSION_HEX;
}

const char *uv_version_string(void) {
  return DOTTED(UV_VERSION_MAJOR, UV_VERSION_MINOR, UV_VERSION_PATCH) "-" UV_VERSION_SUFFIX;
}
