/* The engine forgets which file made a piece of code with eval or `new Function`, yet import()
 * there must resolve from that file. Compilers emit this to keep import() in CommonJS output, and
 * call the result from the same file, so the nearest named frame stands in. */
#include "core/runtime.h"
#include "gaps/gaps.h"
#include "gaps/stack-trace/frames.h"

static const char nameless[] = "<input>";

static bool starts_with(const rt_frame *frame, const char *prefix) {
  return strncmp(frame->file, prefix, strlen(prefix)) == 0;
}

JSValue rt_import_referrer(JSContext *ctx, JSValueConst given) {
  const char *name = JS_ToCString(ctx, given);
  const char *backtrace = name != NULL && strcmp(name, nameless) == 0 ? rt_backtrace(ctx) : NULL;
  JS_FreeCString(ctx, name);
  const char *cursor = backtrace;
  bool found = false;
  rt_frame frame;
  while (cursor != NULL && !found && rt_frame_read(&cursor, &frame)) {
    found = frame.file != NULL && !starts_with(&frame, nameless) && !starts_with(&frame, "node:");
  }
  JSValue referrer =
      found ? JS_NewStringLen(ctx, frame.file, frame.file_length) : JS_DupValue(ctx, given);
  JS_FreeCString(ctx, backtrace);
  return referrer;
}
