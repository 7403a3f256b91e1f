/* A filter used by the build. It reads pairs of a name and a script, each ended by a NUL, and
 * writes each script's bytecode after its length as a uint32_t. */
#include <engine.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool report_exception(JSContext *ctx, const char *name) {
  JSValue error = JS_GetException(ctx);
  JSValue stack = JS_GetPropertyStr(ctx, error, "stack");
  const char *place = JS_ToCString(ctx, stack);
  fprintf(stderr, "%s: %s\n", name, place);
  JS_FreeCString(ctx, place);
  JS_FreeValue(ctx, stack);
  JS_FreeValue(ctx, error);
  return false;
}

static bool compile(JSContext *ctx, const char *name, const char *source) {
  size_t size;
  uint8_t *bytecode = engine_compile_image(ctx, source, strlen(source), name, false, &size);
  if (bytecode == NULL)
    return report_exception(ctx, name);
  uint32_t length = size;
  bool written = fwrite(&length, sizeof length, 1, stdout) && fwrite(bytecode, size, 1, stdout);
  js_free(ctx, bytecode);
  return written;
}

int main(void) {
  JSRuntime *engine = JS_NewRuntime();
  JSContext *ctx = JS_NewContext(engine);
  bool ok = true;

  char *name = NULL, *source = NULL;
  size_t name_capacity = 0, source_capacity = 0;
  while (ok && getdelim(&name, &name_capacity, '\0', stdin) > 0) {
    ok = getdelim(&source, &source_capacity, '\0', stdin) > 0 && compile(ctx, name, source);
  }
  free(name);
  free(source);
  JS_FreeContext(ctx);
  JS_FreeRuntime(engine);
  return ok && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
