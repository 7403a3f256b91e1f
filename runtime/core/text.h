/* Strings to and from bytes. */
#ifndef RT_CORE_TEXT_H
#define RT_CORE_TEXT_H

#include <engine.h>
#include <stdbool.h>
#include <stdint.h>

/* Invalid sequences become U+FFFD, as the Encoding Standard prescribes. */
JSValue rt_string_from_utf8(JSContext *ctx, const void *data, size_t length);
JSValue rt_string_from_cstring(JSContext *ctx, const char *text);
JSValue rt_string_from_latin1(JSContext *ctx, const void *data, size_t length);
/* `data` holds `count` code units in host order, and need not be aligned. */
JSValue rt_string_from_utf16(JSContext *ctx, const void *data, size_t count);

/* A new string whose `count` units are uninitialised: fill all of them. `units` points to a
 * pointer, which is set on success: to uint16_t if `wide`, otherwise to uint8_t. */
JSValue rt_string_new(JSContext *ctx, size_t count, bool wide, void *units);

/* A string's bytes in some encoding; not NUL-terminated. They cost no copy when the engine already
 * stores the string that way, and stay valid, on any thread, until rt_text_free. */
typedef struct {
  const char *data;
  size_t length;
  JSValue string; /* private */
  char *copy;     /* private */
} rt_text;

/* Lone surrogates become U+FFFD. Throws unless `value` is a string. */
int rt_to_utf8(JSContext *ctx, JSValueConst value, rt_text *text);
/* Keeps the low byte of each code unit. Throws unless `value` is a string. */
int rt_to_latin1(JSContext *ctx, JSValueConst value, rt_text *text);
/* Safe on a zeroed text, and after a failed conversion. */
void rt_text_free(JSContext *ctx, rt_text *text);

/* Returns the value that owns the units, to be freed after use. Throws unless given a string. */
JSValue rt_to_code_units(JSContext *ctx, JSValueConst value, engine_units *units);

#endif
