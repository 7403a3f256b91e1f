#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "bind/zlib/format.h"

enum {
  PLEDGED_SIZE = -1
};

typedef struct {
  ZSTD_CCtx *compressor; /* one of these is set */
  ZSTD_DCtx *decompressor;
  bool ended; /* a frame has, and no other has begun */
  bool has_pledge;
  uint64_t pledged_left; /* bytes of input */
} zstd_state;

static void zstd_close(codec_stream *stream) {
  zstd_state *state = stream->state;
  ZSTD_freeCCtx(state->compressor);
  ZSTD_freeDCtx(state->decompressor);
  free(state);
}

static bool zstd_open(codec_stream *stream) {
  zstd_state *state = stream->state = calloc(1, sizeof *state);
  if (state == NULL)
    return false;
  if (stream->mode == MODE_ZSTD_COMPRESS) {
    return (state->compressor = ZSTD_createCCtx()) &&
           !ZSTD_isError(ZSTD_CCtx_loadDictionary(state->compressor, stream->dictionary,
                                                  stream->dictionary_length));
  }
  return (state->decompressor = ZSTD_createDCtx()) &&
         !ZSTD_isError(ZSTD_DCtx_loadDictionary(state->decompressor, stream->dictionary,
                                                stream->dictionary_length));
}

static bool zstd_set(codec_stream *stream, int key, int64_t value) {
  zstd_state *state = stream->state;
  if (state->decompressor)
    return key == PLEDGED_SIZE ||
           !ZSTD_isError(ZSTD_DCtx_setParameter(state->decompressor, key, (int)value));
  if (key == PLEDGED_SIZE) {
    state->has_pledge = true;
    state->pledged_left = value;
  }
  return !ZSTD_isError(key == PLEDGED_SIZE
                           ? ZSTD_CCtx_setPledgedSrcSize(state->compressor, value)
                           : ZSTD_CCtx_setParameter(state->compressor, key, (int)value));
}

static void zstd_step(codec_stream *stream, codec_step *step) {
  zstd_state *state = stream->state;
  ZSTD_inBuffer in = {step->input, step->input_left, 0};
  ZSTD_outBuffer out = {step->output, step->output_left, 0};
  /* The library drops the pledge if its first call is also the last. */
  if (state->has_pledge && step->flush == ZSTD_e_end && in.size != state->pledged_left) {
    ZSTD_ErrorCode code = ZSTD_error_srcSize_wrong;
    codec_fail(step, ZSTD_getErrorString(code), code, "ZSTD_error_", "");
    return;
  }
  /* With nothing to do after a frame, either side would begin another. */
  while (!state->ended || in.pos < in.size) {
    size_t left = state->compressor
                      ? ZSTD_compressStream2(state->compressor, &out, &in, step->flush)
                      : ZSTD_decompressStream(state->decompressor, &out, &in);
    if (ZSTD_isError(left)) {
      /* JavaScript has the names of the codes. */
      codec_fail(step, ZSTD_getErrorName(left), ZSTD_getErrorCode(left), "ZSTD_error_", "");
      return;
    }
    state->ended = left == 0 && (state->decompressor || step->flush == ZSTD_e_end);
    if (out.pos == out.size || in.pos == in.size)
      break;
  }
  state->pledged_left -= in.pos;
  state->has_pledge &= !state->ended;
  step->input_left -= in.pos;
  step->output_left -= out.pos;
  step->ended = state->ended;
  if (!state->ended && step->flush == ZSTD_e_end && step->output_left > 0)
    codec_fail_truncated(step);
}

const codec_format zstd_format = {zstd_open, zstd_set, zstd_step, zstd_close};
