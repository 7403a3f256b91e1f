#include <brotli/decode.h>
#include <brotli/encode.h>

#include "bind/zlib/format.h"

static bool brotli_open(codec_stream *stream) {
  stream->state = stream->mode == MODE_BROTLI_ENCODE
                      ? (void *)BrotliEncoderCreateInstance(NULL, NULL, NULL)
                      : (void *)BrotliDecoderCreateInstance(NULL, NULL, NULL);
  return stream->state != NULL;
}

static bool brotli_set(codec_stream *stream, int key, int64_t value) {
  return stream->mode == MODE_BROTLI_ENCODE ? BrotliEncoderSetParameter(stream->state, key, value)
                                            : BrotliDecoderSetParameter(stream->state, key, value);
}

static void brotli_step(codec_stream *stream, codec_step *step) {
  if (stream->mode == MODE_BROTLI_ENCODE) {
    if (!BrotliEncoderCompressStream(stream->state, step->flush, &step->input_left, &step->input,
                                     &step->output_left, &step->output, NULL)) {
      codec_fail(step, "Compression failed", -1, "ERR_BROTLI_", "COMPRESSION_FAILED");
    }
    step->ended = BrotliEncoderIsFinished(stream->state);
    return;
  }
  BrotliDecoderResult result = BrotliDecoderDecompressStream(
      stream->state, &step->input_left, &step->input, &step->output_left, &step->output, NULL);
  step->ended = result == BROTLI_DECODER_RESULT_SUCCESS;
  if (result == BROTLI_DECODER_RESULT_ERROR) {
    BrotliDecoderErrorCode code = BrotliDecoderGetErrorCode(stream->state);
    /* The library's own name for it lacks the prefix before version 1.1. */
#define CODE(prefix, name, number)                                                                 \
  if (code == (number))                                                                            \
    codec_fail(step, "Decompression failed", code, "ERR_", #prefix #name);
#define NOTHING
    BROTLI_DECODER_ERROR_CODES_LIST(CODE, NOTHING)
  } else if (result == BROTLI_DECODER_RESULT_NEEDS_MORE_INPUT &&
             step->flush == BROTLI_OPERATION_FINISH) {
    codec_fail_truncated(step);
  }
}

static void brotli_close(codec_stream *stream) {
  if (stream->mode == MODE_BROTLI_ENCODE) {
    BrotliEncoderDestroyInstance(stream->state);
  } else {
    BrotliDecoderDestroyInstance(stream->state);
  }
}

const codec_format brotli_format = {brotli_open, brotli_set, brotli_step, brotli_close};
