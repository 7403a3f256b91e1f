enum {
  REACTION_HANDLER = 2 // among the arguments of promise_reaction_job
};

void engine_set_job_hooks(JSRuntime *engine, const engine_job_hooks *hooks) {
  assert(!JS_IsJobPending(engine));
  engine->job_hooks = hooks;
}

static engine_label label_reaction(JSContext *ctx, JSValueConst handler, uint32_t note,
                                   JSValueConst promise, bool is_await) {
  const engine_job_hooks *hooks = ctx->rt->job_hooks;
  return hooks != NULL ? hooks->label_reaction(ctx, handler, note, promise, is_await)
                       : (engine_label){JS_UNDEFINED, 0, 0};
}

static uint32_t note_promise(JSContext *ctx) {
  return ctx->rt->job_hooks != NULL ? ctx->rt->job_hooks->note_promise(ctx) : 0;
}

static engine_label copy_label(const engine_label *label) {
  return (engine_label){js_dup(label->context), label->origin, label->cause};
}

static void enqueue_reaction(JSContext *ctx, const engine_label *label, bool was_settled, int argc,
                             JSValueConst *argv) {
  const engine_job_hooks *hooks = ctx->rt->job_hooks;
  if (hooks == NULL)
    upstream_JS_EnqueueJob(ctx, promise_reaction_job, argc, argv);
  else
    hooks->enqueue(ctx, &(engine_job){promise_reaction_job, argc, argv, label,
                                      argv[REACTION_HANDLER], was_settled});
}

int JS_EnqueueJob(JSContext *ctx, JSJobFunc *job_func, int argc, JSValueConst *argv) {
  const engine_job_hooks *hooks = ctx->rt->job_hooks;
  if (hooks == NULL)
    return upstream_JS_EnqueueJob(ctx, job_func, argc, argv);
  assert(argc <= ENGINE_MAX_JOB_ARGUMENTS);
  JSJobFunc *run = job_func == js_dynamic_import_job ? hooks->import_dynamically : job_func;
  engine_job job = {run, argc, argv, NULL, JS_UNDEFINED, false};
  if (job_func == js_finrec_job)
    hooks->enqueue_cleanup(ctx, &job);
  else
    hooks->enqueue(ctx, &job);
  return 0;
}

engine_job_role engine_role_of(const engine_job *job) {
  if (job->label == NULL)
    return job->run == js_promise_resolve_thenable_job ? ENGINE_JOB_FOLLOWS : ENGINE_JOB_CALLS;
  JSClassID type = JS_GetClassID(job->handler);
  const JSCFunctionDataRecord *closure = JS_GetOpaque(job->handler, JS_CLASS_C_FUNCTION_DATA);
  JSCFunctionData *code = closure != NULL ? closure->func : NULL;
  if (type == JS_CLASS_ASYNC_FUNCTION_RESOLVE || type == JS_CLASS_ASYNC_FUNCTION_REJECT ||
      code == js_async_generator_resolve_function)
    return job->was_settled ? ENGINE_JOB_AWAITS : ENGINE_JOB_RESUMES;
  if (code == js_promise_all_resolve_element)
    return ENGINE_JOB_COMBINES;
  bool passes = JS_IsUndefined(job->handler) || type == JS_CLASS_PROMISE_RESOLVE_FUNCTION ||
                type == JS_CLASS_PROMISE_REJECT_FUNCTION ||
                code == js_promise_finally_value_thunk || code == js_promise_finally_thrower;
  return passes ? ENGINE_JOB_PASSES : ENGINE_JOB_CALLS;
}
