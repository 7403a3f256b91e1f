#include "bind/wasm/wasm.h"

/* Equal signatures get the same atom, also in different modules. */
static int name_signatures(JSContext *ctx, wasm_module *self) {
  const wabt_module *code = self->code;
  self->types = js_mallocz(ctx, (code->type_count + code->function_count + 1) * sizeof(JSAtom));
  if (self->types == NULL)
    return -1;
  self->signatures = self->types + code->type_count;
  for (uint32_t i = 0; i < code->type_count + code->function_count; i++) {
    self->types[i] =
        JS_NewAtom(ctx, i < code->type_count ? code->types[i]
                                             : code->functions[i - code->type_count].signature);
    if (self->types[i] == JS_ATOM_NULL)
      return -1;
  }
  return 0;
}

typedef struct {
  rt_job base;
  rt_bytes bytes;
  wabt_module *code;
} compile_job;

static void run(rt_job *base) {
  compile_job *job = (compile_job *)base;
  job->code = wabt_compile(job->bytes.data, job->bytes.length);
}

static int describe(JSContext *ctx, JSValueConst object, wasm_module *self) {
  const wabt_module *code = self->code;
  if (code->error != NULL) {
    return rt_set(ctx, object, "error", JS_NewString(ctx, code->error)) ||
           rt_set(ctx, object, "offset", JS_NewInt64(ctx, code->error_offset));
  }
  const char *json = code->description;
  return name_signatures(ctx, self) ||
         rt_set(ctx, object, "description", JS_ParseJSON(ctx, json, strlen(json), ""));
}

static JSValue finish(JSContext *ctx, rt_job *base) {
  wabt_module *code = ((compile_job *)base)->code;
  wasm_module *self;
  JSValue object = rt_object_new(ctx, &wasm_module_class, JS_UNDEFINED, &self);
  if (JS_IsException(object)) {
    wabt_free_module(code);
    return object;
  }
  self->code = code;
  wasm_add_pressure(ctx, code->code_bytes);
  return rt_unless_failed(ctx, object, describe(ctx, object, self) != 0);
}

JSValue wasm_compile(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv) {
  compile_job *job = rt_request_new(ctx, sizeof *job, argv[1]);
  if (job == NULL)
    return JS_EXCEPTION;
  if (rt_request_hold(ctx, &job->base.request, argv[0], &job->bytes) < 0) {
    rt_request_free(&job->base.request);
    return JS_EXCEPTION;
  }
  job->base.run = run;
  job->base.finish = finish;
  return rt_job_run(ctx, &job->base, argv[1]);
}

static void finalize(JSRuntime *engine, void *data) {
  wasm_module *self = data;
  if (self->code == NULL)
    return;
  if (self->types != NULL) {
    for (uint32_t i = 0; i < self->code->type_count + self->code->function_count; i++)
      JS_FreeAtomRT(engine, self->types[i]);
  }
  js_free_rt(engine, self->types);
  wasm_remove_pressure(self->code->code_bytes);
  wabt_free_module(self->code);
}

rt_class wasm_module_class = {
    .name = "Module",
    .size = sizeof(wasm_module),
    .finalize = finalize,
};
