/* Reading arguments and building results. The readers never coerce, so they run no JavaScript and
 * cannot invalidate bytes obtained earlier. They guard memory; Node's argument errors are made in
 * JavaScript. The engine pads `argv` with undefined up to a function's declared length. */
#ifndef RT_CORE_VALUES_H
#define RT_CORE_VALUES_H

#include <quickjs.h>
#include <stdbool.h>
#include <stdint.h>

#define RT_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Each throws a TypeError for what is not a number, and a RangeError for what does not fit. */
int rt_to_double(JSContext *ctx, JSValueConst value, double *result);
int rt_to_int32(JSContext *ctx, JSValueConst value, int32_t *result);
int rt_to_uint32(JSContext *ctx, JSValueConst value, uint32_t *result);
/* Also accepts a BigInt. */
int rt_to_int64(JSContext *ctx, JSValueConst value, int64_t *result);
/* An integer from 0 to `max`, for offsets and lengths. */
int rt_to_size(JSContext *ctx, JSValueConst value, size_t max, size_t *result);

/* A string without NUL characters, such as a path. Release it with JS_FreeCString. */
const char *rt_to_cstring(JSContext *ctx, JSValueConst value);

/* The length of an array. Reading its elements may run JavaScript. */
/* As Array.isArray, which sees through proxies. */
bool rt_is_array(JSValueConst value);
int rt_array_length(JSContext *ctx, JSValueConst array, uint32_t *length);

/* These add an ordinary property or element. They TAKE `value`, and fail if it or the target is
 * JS_EXCEPTION, so calls can be chained with ||. */
int rt_set(JSContext *ctx, JSValueConst object, const char *name, JSValue value);
int rt_set_index(JSContext *ctx, JSValueConst array, uint32_t index, JSValue value);

/* A data property's value, read without running JavaScript: anything else gives undefined. */
JSValue rt_peek(JSContext *ctx, JSValueConst object, const char *name);

/* Symbol.for(key), as an atom that the caller frees. */
JSAtom rt_registered_symbol(JSContext *ctx, const char *key);

/* Ends such a chain: returns `value`, or frees it and returns JS_EXCEPTION if `failed`. */
JSValue rt_unless_failed(JSContext *ctx, JSValue value, bool failed);

/* Adds a static table of JS_CFUNC_DEF and JS_PROP_*_DEF entries to a binding's exports. */
#define RT_EXPORT(ctx, exports, table)                                                             \
  JS_SetPropertyFunctionList(ctx, exports, table, RT_COUNT(table))

#endif
