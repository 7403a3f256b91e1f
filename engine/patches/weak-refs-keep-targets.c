static void keep_target(JSContext *ctx, JSWeakRefData *ref) {
  JSRuntime *rt = ctx->rt;
  if (ref->kept_in_job == rt->job_number)
    return;
  if (js_resize_array(ctx, (void **)&rt->kept_targets, sizeof(JSValue), &rt->kept_capacity,
                      rt->kept_count + 1) < 0) {
    JS_FreeValue(ctx, JS_GetException(ctx)); // short of memory, the target may as well go
    return;
  }
  rt->kept_targets[rt->kept_count++] = js_dup(ref->target);
  ref->kept_in_job = rt->job_number;
}

void engine_release_kept_targets(JSRuntime *engine) {
  if (engine->kept_count == 0)
    return;
  engine->job_number++;
  while (engine->kept_count > 0)
    JS_FreeValueRT(engine, engine->kept_targets[--engine->kept_count]);
  js_free_rt(engine, engine->kept_targets);
  engine->kept_targets = NULL;
  engine->kept_capacity = 0;
}
