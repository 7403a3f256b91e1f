#ifndef RT_BIND_OS_CONSTANTS_H
#define RT_BIND_OS_CONSTANTS_H

#include <quickjs.h>

/* Adds `errno` and `dlopen`. */
int rt_export_os_constants(JSContext *ctx, JSValueConst exports);

#endif
