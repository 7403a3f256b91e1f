// Usage: shell FILE...
// Runs scripts and modules (.mjs) on the bare engine, with only print(), gc() and setTimeZone()
// added. It is built with our patches and without them. Fails on an uncaught exception or an
// unhandled rejection.
#include <quickjs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
  STACK_BYTES = 4 << 20
};

static JSValue unhandled;

static _Noreturn void fail(JSContext *ctx, JSValueConst error) {
  const char *stack =
      JS_IsError(error) ? JS_ToCString(ctx, JS_GetPropertyStr(ctx, error, "stack")) : "";
  fprintf(stderr, "%s\n%s\n", JS_ToCString(ctx, error), stack);
  _Exit(EXIT_FAILURE);
}

static JSValue evaluate(JSContext *ctx, const char *path, int flags) {
  FILE *file = fopen(path, "r");
  if (file == NULL)
    return JS_ThrowReferenceError(ctx, "cannot open %s", path);
  char *source = NULL;
  ssize_t length = getdelim(&source, &(size_t){0}, '\0', file);
  fclose(file);
  JSValue result = length > 0 ? JS_Eval(ctx, source, length, path, flags) : JS_UNDEFINED;
  free(source);
  return result;
}

static JSModuleDef *load_module(JSContext *ctx, const char *path, void *opaque) {
  JSValue module = evaluate(ctx, path, JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
  JS_FreeValue(ctx, module); // the realm keeps it
  return JS_IsModule(module) ? JS_VALUE_GET_PTR(module) : NULL;
}

// Keeps the first rejected promise that has no handler yet.
static void track_rejection(JSContext *ctx, JSValueConst promise, JSValueConst reason,
                            bool is_handled, void *opaque) {
  if (!is_handled && !JS_IsObject(unhandled)) {
    unhandled = JS_DupValue(ctx, promise);
  } else if (is_handled && JS_IsSameValue(ctx, promise, unhandled)) {
    JS_FreeValue(ctx, unhandled);
    unhandled = JS_UNDEFINED;
  }
}

static JSValue print(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  const char *text = JS_ToCString(ctx, argv[0]);
  if (text == NULL)
    return JS_EXCEPTION;
  puts(text);
  JS_FreeCString(ctx, text);
  return JS_UNDEFINED;
}

static JSValue collect(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  JS_RunGC(JS_GetRuntime(ctx));
  return JS_UNDEFINED;
}

static JSValue set_time_zone(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  const char *name = JS_ToCString(ctx, argv[0]);
  if (name == NULL)
    return JS_EXCEPTION;
  setenv("TZ", name, true);
  tzset();
  JS_FreeCString(ctx, name);
  return JS_UNDEFINED;
}

static void run(JSContext *ctx, const char *path) {
  const char *extension = strrchr(path, '.');
  bool is_module = extension != NULL && strcmp(extension, ".mjs") == 0;
  JSValue result = evaluate(ctx, path, is_module ? JS_EVAL_TYPE_MODULE : JS_EVAL_TYPE_GLOBAL);
  int status = JS_IsException(result) ? -1 : 1;
  JS_FreeValue(ctx, result);
  while (status > 0)
    status = JS_ExecutePendingJob(JS_GetRuntime(ctx), &(JSContext *){NULL});
  if (status < 0)
    fail(ctx, JS_GetException(ctx));
  if (JS_IsObject(unhandled))
    fail(ctx, JS_PromiseResult(ctx, unhandled));
}

int main(int argc, char **argv) {
  static const JSCFunctionListEntry globals[] = {JS_CFUNC_DEF("print", 1, print),
                                                 JS_CFUNC_DEF("gc", 0, collect),
                                                 JS_CFUNC_DEF("setTimeZone", 1, set_time_zone)};
  JSRuntime *engine = JS_NewRuntime();
  JS_SetMaxStackSize(engine, STACK_BYTES);
  JS_SetModuleLoaderFunc(engine, NULL, load_module, NULL);
  JS_SetHostPromiseRejectionTracker(engine, track_rejection, NULL);
  JSContext *ctx = JS_NewContext(engine);
  JSValue global = JS_GetGlobalObject(ctx);
  JS_SetPropertyFunctionList(ctx, global, globals, sizeof globals / sizeof *globals);
  JS_FreeValue(ctx, global);
  for (int i = 1; i < argc; i++)
    run(ctx, argv[i]);
  // A build with assertions checks here that nothing has leaked.
  JS_FreeContext(ctx);
  JS_FreeRuntime(engine);
  return EXIT_SUCCESS;
}
