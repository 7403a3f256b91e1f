/* One interface to the three libraries. Nothing here touches the engine. */
#ifndef RT_BIND_ZLIB_FORMAT_H
#define RT_BIND_ZLIB_FORMAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The numbers of zlib.constants. */
typedef enum {
  MODE_DEFLATE = 1,
  MODE_INFLATE,
  MODE_GZIP,
  MODE_GUNZIP,
  MODE_DEFLATE_RAW,
  MODE_INFLATE_RAW,
  MODE_UNZIP,
  MODE_BROTLI_DECODE,
  MODE_BROTLI_ENCODE,
  MODE_ZSTD_COMPRESS,
  MODE_ZSTD_DECOMPRESS,
} codec_mode;

typedef struct {
  codec_mode mode;
  const uint8_t *dictionary;
  size_t dictionary_length;
  void *state;
} codec_stream;

/* A step advances the pointers and lowers the counts. */
typedef struct {
  int flush;
  const uint8_t *input;
  size_t input_left;
  uint8_t *output;
  size_t output_left;
  bool ended;
  const char *error; /* a message, with these: */
  int error_number;
  char error_code[64];
} codec_step;

typedef struct {
  bool (*open)(codec_stream *stream);
  bool (*set)(codec_stream *stream, int key, int64_t value);
  void (*step)(codec_stream *stream, codec_step *step);
  void (*close)(codec_stream *stream);
} codec_format;

extern const codec_format zlib_format, brotli_format, zstd_format;

/* The code is `prefix` followed by `name`. */
void codec_fail(codec_step *step, const char *message, int number, const char *prefix,
                const char *name);
void codec_fail_truncated(codec_step *step);

#endif
