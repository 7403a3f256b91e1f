#ifndef RT_BIND_BUFFER_NUMBERS_H
#define RT_BIND_BUFFER_NUMBERS_H

#include <quickjs.h>

/* Adds readUInt8, writeDoubleBE and the like to the prototype in argv[0]. */
JSValue rt_add_number_methods(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv);

#endif
