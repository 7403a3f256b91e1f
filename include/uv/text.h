/* Conversion between UTF-16 and WTF-8, the superset of UTF-8 that admits lone surrogates.
 * A negative `utf16_len` means that the input ends at a NUL. */
#ifndef UV_TEXT_H
#define UV_TEXT_H

#include "types.h"

/* The bytes that the conversion takes, without a final NUL. */
UV_EXTERN size_t uv_utf16_length_as_wtf8(const uint16_t *utf16, ssize_t utf16_len);

/* Converts into *wtf8_ptr, which holds *wtf8_len_ptr bytes plus a NUL, or is allocated if null.
 * With a null `wtf8_ptr` it only measures. *wtf8_len_ptr receives the length of the whole result,
 * also when that did not fit (UV_ENOBUFS). */
UV_EXTERN int uv_utf16_to_wtf8(const uint16_t *utf16, ssize_t utf16_len, char **wtf8_ptr,
                               size_t *wtf8_len_ptr);

/* The units that the conversion takes, with the final NUL; -1 if `wtf8` is malformed. */
UV_EXTERN ssize_t uv_wtf8_length_as_utf16(const char *wtf8);

/* Converts well-formed input. `utf16_len` is what uv_wtf8_length_as_utf16 returned. */
UV_EXTERN void uv_wtf8_to_utf16(const char *wtf8, uint16_t *utf16, size_t utf16_len);

#endif
