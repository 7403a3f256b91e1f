/* Shared by the files of the HTTP binding. */
#ifndef RT_BIND_HTTP_PRIVATE_H
#define RT_BIND_HTTP_PRIVATE_H

#include <string.h>
#include <strings.h>

#include "core/runtime.h"

/* Text that grows. All zeros is empty. After a failed append it has thrown and stays `failed`. */
typedef struct {
  char *data;
  size_t length;
  size_t capacity;
  bool failed;
} http_text;

/* Makes room for `length` more bytes. */
bool http_text_grow(JSContext *ctx, http_text *text, size_t length);

/* Inline, so that a literal is copied without a call. */
static inline void http_text_append(JSContext *ctx, http_text *text, const char *data,
                                    size_t length) {
  if (length == 0 || text->failed)
    return;
  if (length > text->capacity - text->length && !http_text_grow(ctx, text, length))
    return;
  memcpy(text->data + text->length, data, length);
  text->length += length;
}

/* Empties it, keeping only a small allocation. */
void http_text_clear(JSContext *ctx, http_text *text);

/* `word` is a string literal. */
#define HTTP_IS_WORD(data, length, word)                                                           \
  ((length) == sizeof(word) - 1 && strncasecmp(data, word, sizeof(word) - 1) == 0)

/* Each is false for what is not a string. */
bool http_is_token(JSContext *ctx, JSValueConst text);
bool http_is_field_value(JSContext *ctx, JSValueConst text, bool relaxed);

/* The atom of an ASCII name in lower case. */
JSAtom http_lower_atom(JSContext *ctx, const char *name, size_t length);

typedef struct {
  JSAtom key; /* the name in lower case */
  JSValue name;
  JSValue value;
  bool relaxed; /* the value may hold control characters */
} http_field;

typedef struct {
  http_field *items;
  uint32_t count;
  uint32_t capacity;
} http_fields;

extern rt_class http_fields_class;

int http_export_fields(JSContext *ctx, JSValueConst exports);
int http_export_parser(JSContext *ctx, JSValueConst exports);
int http_export_head(JSContext *ctx, JSValueConst exports);
JSCFunction http_merge_fields;

#endif
