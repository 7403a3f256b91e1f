#define ZLIB_CONST
#include <stdlib.h>
#include <zlib.h>

#include "bind/zlib/format.h"

enum {
  ONE_MEMBER = -2,
  WINDOW_BITS = 0,
  LEVEL,
  MEMORY_LEVEL,
  STRATEGY,
  SETTING_COUNT
};

typedef struct {
  z_stream z;
  int settings[SETTING_COUNT];
  bool started; /* that allocates 256 KiB to compress, so it waits for the first step */
  bool retuned;
  bool has_members; /* as gzip does: another stream may follow the end of one */
  bool stops_at_first_member;
} zlib_state;

static bool compresses(codec_mode mode) {
  return mode == MODE_DEFLATE || mode == MODE_GZIP || mode == MODE_DEFLATE_RAW;
}

static bool zlib_open(codec_stream *stream) {
  return (stream->state = calloc(1, sizeof(zlib_state))) != NULL;
}

static bool zlib_set(codec_stream *stream, int key, int64_t value) {
  zlib_state *state = stream->state;
  if (key == ONE_MEMBER) {
    state->stops_at_first_member = value != 0;
    return true;
  }
  if (key < 0 || key >= SETTING_COUNT)
    return false;
  state->settings[key] = (int)value;
  state->retuned = state->started;
  return true;
}

static int start(codec_stream *stream, zlib_state *state) {
  codec_mode mode = stream->mode;
  const int *settings = state->settings;
  int bits = settings[WINDOW_BITS];
  if (mode == MODE_GZIP || mode == MODE_GUNZIP)
    bits += 16;
  if (mode == MODE_UNZIP)
    bits += 32;
  if (mode == MODE_DEFLATE_RAW || mode == MODE_INFLATE_RAW)
    bits = -bits;
  int status = compresses(mode) ? deflateInit2(&state->z, settings[LEVEL], Z_DEFLATED, bits,
                                               settings[MEMORY_LEVEL], settings[STRATEGY])
                                : inflateInit2(&state->z, bits);
  state->started = status == Z_OK;
  state->has_members = mode == MODE_GUNZIP;
  if (status != Z_OK || stream->dictionary_length == 0)
    return status;
  if (mode == MODE_INFLATE_RAW)
    return inflateSetDictionary(&state->z, stream->dictionary, stream->dictionary_length);
  if (mode != MODE_DEFLATE && mode != MODE_DEFLATE_RAW)
    return Z_OK;
  return deflateSetDictionary(&state->z, stream->dictionary, stream->dictionary_length);
}

static int expand(codec_stream *stream, zlib_state *state, int flush) {
  z_stream *z = &state->z;
  if (stream->mode == MODE_UNZIP && z->total_in == 0 && z->avail_in > 0 && z->next_in[0] == 0x1f)
    state->has_members = true;
  int status = inflate(z, flush);
  if (status == Z_NEED_DICT && stream->dictionary_length > 0 &&
      inflateSetDictionary(z, stream->dictionary, stream->dictionary_length) == Z_OK) {
    status = inflate(z, flush);
  }
  if (state->stops_at_first_member)
    return status;
  /* Zeros after a member are padding. */
  while (status == Z_STREAM_END && state->has_members && z->avail_in > 0 && z->next_in[0] != 0) {
    inflateReset(z);
    status = inflate(z, flush);
  }
  return status;
}

static void zlib_step(codec_stream *stream, codec_step *step) {
  static const char *const codes[] = {"VERSION_ERROR", "BUF_ERROR", "MEM_ERROR", "DATA_ERROR",
                                      "STREAM_ERROR",  "ERRNO",     "OK",        "STREAM_END",
                                      "NEED_DICT"};
  zlib_state *state = stream->state;
  z_stream *z = &state->z;
  int status = state->started ? Z_OK : start(stream, state);
  z->next_out = step->output;
  z->avail_out = step->output_left;
  z->avail_in = 0;
  if (state->retuned && compresses(stream->mode)) {
    state->retuned =
        deflateParams(z, state->settings[LEVEL], state->settings[STRATEGY]) == Z_BUF_ERROR;
  }
  z->next_in = step->input;
  z->avail_in = step->input_left;
  if (status == Z_OK)
    status =
        compresses(stream->mode) ? deflate(z, step->flush) : expand(stream, state, step->flush);
  step->input_left = z->avail_in;
  step->output_left = z->avail_out;
  step->ended = status == Z_STREAM_END;

  if (status == Z_OK || status == Z_BUF_ERROR) {
    if (step->flush == Z_FINISH && z->avail_out > 0)
      codec_fail_truncated(step);
  } else if (status != Z_STREAM_END) {
    const char *message = z->msg ? z->msg : "zlib error";
    if (status == Z_NEED_DICT)
      message = stream->dictionary_length > 0 ? "Bad dictionary" : "Missing dictionary";
    codec_fail(step, message, status, "Z_", codes[status - Z_VERSION_ERROR]);
  }
}

static void zlib_close(codec_stream *stream) {
  zlib_state *state = stream->state;
  if (state->started)
    (compresses(stream->mode) ? deflateEnd : inflateEnd)(&state->z);
  free(state);
}

const codec_format zlib_format = {zlib_open, zlib_set, zlib_step, zlib_close};
