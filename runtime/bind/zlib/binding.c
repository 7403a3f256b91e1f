#include <stdio.h>
#include <zlib.h>

#include "bind/zlib/format.h"
#include "core/runtime.h"

typedef struct {
  const codec_format *format;
  codec_stream stream; /* its state is NULL once closed */
  bool busy;
  bool closing;
} codec;

typedef struct {
  rt_job base; /* its receiver keeps the codec alive */
  codec *owner;
  rt_bytes input, output;
  codec_step step;
} step_job;

static rt_class codec_class;

void codec_fail(codec_step *step, const char *message, int number, const char *prefix,
                const char *name) {
  step->error = message;
  step->error_number = number;
  snprintf(step->error_code, sizeof step->error_code, "%s%s", prefix, name);
}

void codec_fail_truncated(codec_step *step) {
  codec_fail(step, "unexpected end of file", Z_BUF_ERROR, "Z_", "BUF_ERROR");
}

static void release(JSRuntime *engine, void *data) {
  codec *self = data;
  self->closing = true;
  if (self->busy)
    return;
  if (self->stream.state != NULL)
    self->format->close(&self->stream);
  js_free_rt(engine, (void *)self->stream.dictionary);
  self->stream = (codec_stream){0};
}

static int open_stream(JSContext *ctx, codec *self, JSValueConst *argv) {
  size_t mode;
  if (rt_to_size(ctx, argv[0], MODE_ZSTD_DECOMPRESS, &mode) < 0)
    return -1;
  self->stream.mode = mode;
  self->format = mode >= MODE_ZSTD_COMPRESS   ? &zstd_format
                 : mode >= MODE_BROTLI_DECODE ? &brotli_format
                                              : &zlib_format;
  if (!JS_IsUndefined(argv[1])) {
    rt_bytes dictionary;
    if (rt_to_bytes(ctx, argv[1], &dictionary) < 0)
      return -1;
    self->stream.dictionary =
        (uint8_t *)js_strndup(ctx, (char *)dictionary.data, dictionary.length);
    if (self->stream.dictionary == NULL)
      return -1;
    self->stream.dictionary_length = dictionary.length;
  }
  if (self->format->open(&self->stream))
    return 0;
  rt_throw(ctx, RT_ERROR, "ERR_ZLIB_INITIALIZATION_FAILED", "Initialization failed");
  return -1;
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  codec *self;
  JSValue object = rt_object_new(ctx, &codec_class, new_target, &self);
  return rt_unless_failed(ctx, object, JS_IsException(object) || open_stream(ctx, self, argv) < 0);
}

static codec *idle_codec(JSContext *ctx, JSValueConst object) {
  codec *self = rt_unwrap(ctx, object, &codec_class);
  if (self == NULL || (!self->busy && !self->closing))
    return self;
  rt_throw(ctx, RT_ERROR, "ERR_INVALID_STATE", "zlib binding %s",
           self->busy ? "is busy" : "closed");
  return NULL;
}

static JSValue codec_set(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  codec *self = idle_codec(ctx, object);
  int32_t key;
  int64_t value;
  if (self == NULL || rt_to_int32(ctx, argv[0], &key) < 0 || rt_to_int64(ctx, argv[1], &value) < 0)
    return JS_EXCEPTION;
  return JS_NewBool(ctx, self->format->set(&self->stream, key, value));
}

static void run(rt_job *base) {
  step_job *job = (step_job *)base;
  job->owner->format->step(&job->owner->stream, &job->step);
}

static JSValue finish(JSContext *ctx, rt_job *base) {
  step_job *job = (step_job *)base;
  const codec_step *step = &job->step;
  job->owner->busy = false;
  if (job->owner->closing)
    release(JS_GetRuntime(ctx), job->owner);
  if (step->error != NULL) {
    JSValue error = rt_error(ctx, RT_ERROR, NULL, "%s", step->error);
    bool failed = rt_set(ctx, error, "errno", JS_NewInt32(ctx, step->error_number)) ||
                  rt_set(ctx, error, "code", JS_NewString(ctx, step->error_code));
    return failed ? rt_unless_failed(ctx, error, true) : JS_Throw(ctx, error);
  }
  JSValue progress = JS_NewArray(ctx);
  return rt_unless_failed(
      ctx, progress,
      rt_set_index(ctx, progress, 0, JS_NewInt64(ctx, job->input.length - step->input_left)) ||
          rt_set_index(ctx, progress, 1,
                       JS_NewInt64(ctx, job->output.length - step->output_left)) ||
          rt_set_index(ctx, progress, 2, JS_NewBool(ctx, step->ended)));
}

static JSValue codec_take_step(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  codec *self = idle_codec(ctx, object);
  step_job *job = self ? rt_request_new(ctx, sizeof *job, argv[0]) : NULL;
  if (job == NULL)
    return JS_EXCEPTION;
  rt_request *request = &job->base.request;
  int32_t flush;
  if (rt_to_int32(ctx, argv[1], &flush) < 0 ||
      rt_request_hold(ctx, request, argv[2], &job->input) < 0 ||
      rt_request_hold(ctx, request, argv[3], &job->output) < 0) {
    rt_request_free(request);
    return JS_EXCEPTION;
  }
  request->receiver = JS_DupValue(ctx, object);
  job->base.run = run;
  job->base.finish = finish;
  job->owner = self;
  job->step = (codec_step){.flush = flush,
                           .input = job->input.data,
                           .input_left = job->input.length,
                           .output = job->output.data,
                           .output_left = job->output.length};
  self->busy = true;
  return rt_job_run(ctx, &job->base, argv[0]);
}

static JSValue codec_close(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  codec *self = rt_unwrap(ctx, object, &codec_class);
  if (self == NULL)
    return JS_EXCEPTION;
  release(JS_GetRuntime(ctx), self);
  return JS_UNDEFINED;
}

static JSValue checksum(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_bytes bytes;
  uint32_t seed;
  if (rt_to_bytes(ctx, argv[0], &bytes) < 0 || rt_to_uint32(ctx, argv[1], &seed) < 0)
    return JS_EXCEPTION;
  return JS_NewInt64(ctx, crc32_z(seed, bytes.data, bytes.length));
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_DEF("set", 2, codec_set),
    JS_CFUNC_DEF("step", 4, codec_take_step),
    JS_CFUNC_DEF("close", 0, codec_close),
};

static rt_class codec_class = {
    .name = "Codec",
    .size = sizeof(codec),
    .construct = construct,
    .construct_length = 2,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .finalize = release,
};

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("crc32", 2, checksum),
    JS_PROP_INT32_DEF("zlibVersion", ZLIB_VERNUM, JS_PROP_ENUMERABLE),
};

int rt_bind_zlib(JSContext *ctx, JSValue exports) {
  return rt_class_export(ctx, exports, &codec_class) < 0 ? -1 : RT_EXPORT(ctx, exports, functions);
}
