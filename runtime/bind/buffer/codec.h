/* Node's seven encodings, for every binding that takes or returns text. */
#ifndef RT_BIND_BUFFER_CODEC_H
#define RT_BIND_BUFFER_CODEC_H

#include "core/runtime.h"

/* lib/buffer/encodings.js has the same numbers. */
typedef enum {
  RT_UTF8,
  RT_LATIN1,
  RT_ASCII,
  RT_UTF16LE,
  RT_HEX,
  RT_BASE64,
  RT_BASE64URL,
} rt_encoding;

int rt_to_encoding(JSContext *ctx, JSValueConst value, rt_encoding *encoding);

/* The string that stands for the bytes. */
JSValue rt_decode(JSContext *ctx, rt_encoding encoding, const uint8_t *data, size_t length);

/* A Buffer that TAKES `data`, which is from malloc, as what a pool thread produces must be. */
JSValue rt_buffer_take(JSContext *ctx, void *data, size_t length);

/* How many bytes rt_encode writes, given the room. For malformed hex or Base64 it writes fewer. */
size_t rt_encoded_length(rt_encoding encoding, const engine_units *text);

/* Writes as many whole characters as fit and returns the number of bytes. */
size_t rt_encode(rt_encoding encoding, const engine_units *text, uint8_t *out, size_t room);

/* The same for UTF-8; `*units_read` says how much of the text that took. */
size_t rt_encode_utf8(const engine_units *text, uint8_t *out, size_t room, size_t *units_read);

bool rt_is_ascii(const uint8_t *data, size_t length);
bool rt_is_utf8(const uint8_t *data, size_t length);

#endif
