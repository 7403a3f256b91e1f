/* Where a promise's reaction came from, for tools. By the time it is queued, the code that called
 * `then` has returned, and the function that awaits is off the stack. */
#include "core/runtime.h"
#include "core/task.h"
#include "gaps/gaps.h"
#include "gaps/layout.h"

/* The suspended function that a reaction resumes, if it is an `await`. */
static engine_coroutine *coroutine_of(JSValueConst reaction) {
  JSClassID id;
  void *opaque = JS_GetAnyOpaque(reaction, &id);
  if (id == ENGINE_CLASS_AWAIT_RESOLVE || id == ENGINE_CLASS_AWAIT_REJECT)
    return opaque;
  const engine_closure *closure = opaque;
  if (id != ENGINE_CLASS_C_FUNCTION_DATA || closure->value_count != 1)
    return NULL;
  const engine_async_generator *generator =
      JS_GetOpaque(closure->values[0], ENGINE_CLASS_ASYNC_GENERATOR);
  return generator == NULL ? NULL : generator->coroutine;
}

static const char *backtrace_of_suspended(JSContext *ctx, engine_coroutine *coroutine) {
  engine_runtime *engine = (engine_runtime *)JS_GetRuntime(ctx);
  void *running = engine->top_frame;
  void *caller = coroutine->caller_frame;
  engine->top_frame = &coroutine->caller_frame;
  coroutine->caller_frame = NULL;
  const char *backtrace = rt_backtrace(ctx);
  coroutine->caller_frame = caller;
  engine->top_frame = running;
  return backtrace;
}

const char *rt_reaction_backtrace(JSContext *ctx, JSValueConst reaction) {
  engine_coroutine *coroutine = coroutine_of(reaction);
  if (coroutine != NULL && !coroutine->is_completed)
    return backtrace_of_suspended(ctx, coroutine);
  JSValue label = rt_reaction_label(ctx, reaction, RT_LABEL_BACKTRACE);
  const char *backtrace = JS_IsString(label) ? JS_ToCString(ctx, label) : rt_backtrace(ctx);
  JS_FreeValue(ctx, label);
  return backtrace;
}

bool rt_stack_is_empty(JSContext *ctx) {
  return ((engine_runtime *)JS_GetRuntime(ctx))->top_frame == NULL;
}
