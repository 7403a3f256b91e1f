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

static void enqueue_reaction(JSContext *ctx, const engine_label *label, int argc,
                             JSValueConst *argv) {
  const engine_job_hooks *hooks = ctx->rt->job_hooks;
  if (hooks == NULL)
    upstream_JS_EnqueueJob(ctx, promise_reaction_job, argc, argv);
  else
    hooks->enqueue(ctx,
                   &(engine_job){promise_reaction_job, argc, argv, label, argv[REACTION_HANDLER]});
}

int JS_EnqueueJob(JSContext *ctx, JSJobFunc *job_func, int argc, JSValueConst *argv) {
  const engine_job_hooks *hooks = ctx->rt->job_hooks;
  if (hooks == NULL)
    return upstream_JS_EnqueueJob(ctx, job_func, argc, argv);
  assert(argc <= ENGINE_MAX_JOB_ARGUMENTS);
  JSJobFunc *run = job_func == js_dynamic_import_job ? hooks->import_dynamically : job_func;
  engine_job job = {run, argc, argv, NULL, JS_UNDEFINED};
  if (job_func == js_finrec_job)
    hooks->enqueue_cleanup(ctx, &job);
  else
    hooks->enqueue(ctx, &job);
  return 0;
}
