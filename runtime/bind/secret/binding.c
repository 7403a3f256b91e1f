#include "core/runtime.h"

typedef struct {
  rt_job base;
  rt_bytes bytes;
  int status;
} random_job;

static void fill(rt_job *base) {
  random_job *job = (random_job *)base;
  job->status = uv_random(NULL, NULL, job->bytes.data, job->bytes.length, 0, NULL);
}

static JSValue finish(JSContext *ctx, rt_job *base) {
  int status = ((random_job *)base)->status;
  return status < 0 ? rt_throw_uv(ctx, status, "getrandom") : JS_UNDEFINED;
}

static JSValue fill_random(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  random_job *job = rt_request_new(ctx, sizeof *job, argv[0]);
  if (job == NULL)
    return JS_EXCEPTION;
  job->base.run = fill;
  job->base.finish = finish;
  if (rt_to_byte_range(ctx, argv[1], argv[2], argv[3], &job->bytes) < 0 ||
      rt_request_hold(ctx, &job->base.request, argv[1], &(rt_bytes){0}) < 0) {
    rt_request_free(&job->base.request);
    return JS_EXCEPTION;
  }
  return rt_job_run(ctx, &job->base, argv[0]);
}

static JSValue equal_in_constant_time(JSContext *ctx, JSValueConst self, int argc,
                                      JSValueConst *argv) {
  rt_bytes a, b;
  if (rt_to_bytes(ctx, argv[0], &a) < 0 || rt_to_bytes(ctx, argv[1], &b) < 0)
    return JS_EXCEPTION;
  if (a.length != b.length)
    return JS_FALSE;
  volatile uint8_t difference = 0; /* so that the compiler cannot stop early */
  for (size_t i = 0; i < a.length; i++)
    difference |= a.data[i] ^ b.data[i];
  return JS_NewBool(ctx, difference == 0);
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("fillRandom", 4, fill_random),
    JS_CFUNC_DEF("equalInConstantTime", 2, equal_in_constant_time),
};

int rt_bind_secret(JSContext *ctx, JSValue exports) {
  return RT_EXPORT(ctx, exports, functions);
}
