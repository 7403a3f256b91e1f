/* The engine's frames are large, so matching Node's 11,000 calls takes more than the usual 8 MiB.
 */
#include <alloca.h>
#include <sys/resource.h>

#include "core/runtime.h"
#include "gaps/gaps.h"

enum {
  WANTED_BYTES = 16 << 20,
  /* For the environment, and for C code that is called from the deepest frame. */
  RESERVE_BYTES = 3 << 20,
  STRINGIFY_BYTES = 2 << 20,
};

static uintptr_t stack_top;
static size_t usable = WANTED_BYTES;

/* Touching the far end extends the stack's mapping for good, at the cost of one page. */
__attribute__((noinline, no_sanitize_address)) static void extend_stack(size_t size) {
  *(volatile char *)alloca(size) = 0;
}

void rt_deepen_stack(JSRuntime *engine) {
  struct rlimit limit = {0};
  getrlimit(RLIMIT_STACK, &limit);
  stack_top = (uintptr_t)__builtin_frame_address(0);
  struct rlimit raised = {WANTED_BYTES + 2 * RESERVE_BYTES, limit.rlim_max};
  if (limit.rlim_cur < raised.rlim_cur) {
    if (setrlimit(RLIMIT_STACK, &raised) == 0) {
      extend_stack(WANTED_BYTES + RESERVE_BYTES);
      /* The limit also sizes threads' stacks, and children inherit it. */
      setrlimit(RLIMIT_STACK, &limit);
    } else {
      usable = limit.rlim_cur / 2;
    }
  }
  JS_SetMaxStackSize(engine, usable);
}

/* The engine's check for cycles takes time in the square of the depth: seconds on the whole stack.
 */
static JSValue stringify(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  size_t outer = usable;
  size_t wanted = stack_top - (uintptr_t)__builtin_frame_address(0) + STRINGIFY_BYTES;
  if (wanted < usable)
    JS_SetMaxStackSize(JS_GetRuntime(ctx), usable = wanted);
  JSValue text = JS_JSONStringify(ctx, argv[0], argv[1], argv[2]);
  JS_SetMaxStackSize(JS_GetRuntime(ctx), usable = outer);
  return text;
}

int rt_bound_json_depth(JSContext *ctx, JSValueConst global) {
  JSValue json = JS_GetPropertyStr(ctx, global, "JSON");
  int status =
      JS_SetPropertyStr(ctx, json, "stringify", JS_NewCFunction(ctx, stringify, "stringify", 3));
  JS_FreeValue(ctx, json);
  return status;
}
