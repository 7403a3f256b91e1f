/* V8's `error.stack`, with Error.captureStackTrace, stackTraceLimit and prepareStackTrace.
 *
 * The engine ends every backtrace by defining `stack` through JS_DefinePropertyValue, which we
 * replace. An exception may be pending then, or the C stack full, so no JavaScript runs here. */
#include <stdlib.h>

#include "core/runtime.h"
#include "gaps/gaps.h"
#include "gaps/layout.h"
#include "gaps/stack-trace/frames.h"
#include "gaps/stack-trace/wording.h"

enum {
  HIDDEN = JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE
};

int engine_JS_DefinePropertyValue(JSContext *ctx, JSValueConst object, JSAtom name, JSValue value,
                                  int flags);

static JSAtom stack_atom;
static JSValue error_constructor; /* the main realm's, whose settings all realms follow */
static bool wants_raw_backtrace;

static const char *peek_text(JSContext *ctx, JSValueConst object, const char *name) {
  JSValue value = rt_peek(ctx, object, name);
  const char *text = JS_IsString(value) ? JS_ToCString(ctx, value) : NULL;
  JS_FreeValue(ctx, value);
  return text;
}

static int frame_limit(JSContext *ctx) {
  JSValue value = rt_peek(ctx, error_constructor, "stackTraceLimit");
  double limit = 0;
  if (JS_IsNumber(value))
    JS_ToFloat64(ctx, &limit, value);
  JS_FreeValue(ctx, value);
  return limit > INT32_MAX ? INT32_MAX : limit > 0 ? (int)limit : 0;
}

static JSValue format(JSContext *ctx, JSValueConst error, const char *backtrace,
                      bool with_heading) {
  char *text;
  size_t length;
  FILE *output = open_memstream(&text, &length);
  if (output == NULL)
    return JS_UNDEFINED;
  if (with_heading) {
    const char *name = peek_text(ctx, error, "name");
    if (name == NULL &&
        JS_IsError(ctx, error)) { /* a getter, which usually gives the class's name */
      JSValue type = rt_peek(ctx, error, "constructor");
      name = peek_text(ctx, type, "name");
      JS_FreeValue(ctx, type);
    }
    const char *message = peek_text(ctx, error, "message");
    fputs(name != NULL ? name : "Error", output);
    if (message != NULL && message[0] != '\0') {
      fprintf(output, "%s%s", name == NULL || name[0] != '\0' ? ": " : "", message);
    }
    JS_FreeCString(ctx, name);
    JS_FreeCString(ctx, message);
  }
  rt_frames_write(output, backtrace, frame_limit(ctx));
  JSValue stack = fclose(output) == 0 ? JS_NewStringLen(ctx, text, length) : JS_UNDEFINED;
  free(text);
  return JS_IsException(stack) ? JS_UNDEFINED : stack;
}

/* The getter and setter of a `stack` that awaits Error.prepareStackTrace. `data` holds the error,
 * its frames and that function. */
static JSValue access_prepared(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                               int is_setter, JSValue *data) {
  JSValue kept[] = {JS_DupValue(ctx, data[0]), JS_DupValue(ctx, data[1]),
                    JS_DupValue(ctx, data[2])};
  JSValue stack = is_setter
                      ? JS_DupValue(ctx, argv[0])
                      : rt_invoke(ctx, "runtime/gaps/stack-trace/call-site", "prepare", 3, kept);
  if (!JS_IsException(stack)) {
    engine_JS_DefinePropertyValue(ctx, kept[0], stack_atom, JS_DupValue(ctx, stack), HIDDEN);
  }
  for (int i = 0; i < RT_COUNT(kept); i++)
    JS_FreeValue(ctx, kept[i]);
  return stack;
}

static int define_stack(JSContext *ctx, JSValueConst error, const char *backtrace) {
  JSValue prepare = rt_peek(ctx, error_constructor, "prepareStackTrace");
  bool is_prepared = JS_IsFunction(ctx, prepare);
  JSValue stack = format(ctx, error, backtrace, !is_prepared);
  int status;
  if (is_prepared) {
    JSValue data[] = {error, stack, prepare};
    JSValue getter = JS_NewCFunctionData(ctx, access_prepared, 0, false, 3, data);
    JSValue setter = JS_NewCFunctionData(ctx, access_prepared, 1, true, 3, data);
    status = JS_DefinePropertyGetSet(ctx, error, stack_atom, getter, setter, JS_PROP_CONFIGURABLE);
    JS_FreeValue(ctx, stack);
  } else {
    status = engine_JS_DefinePropertyValue(ctx, error, stack_atom, stack, HIDDEN);
  }
  JS_FreeValue(ctx, prepare);
  return status;
}

/* The backtrace after its first frame if that belongs to `function`, otherwise NULL. */
static const char *after_frame_of(JSContext *ctx, const char *backtrace, JSValueConst function) {
  rt_frame frame;
  const char *name = peek_text(ctx, function, "name");
  bool matches =
      name != NULL && rt_frame_read(&backtrace, &frame) && rt_frame_is_named(&frame, name);
  JS_FreeCString(ctx, name);
  return matches ? backtrace : NULL;
}

/* Skips the constructors of the error's classes, which are on the stack base first. */
static const char *skip_constructors(JSContext *ctx, JSValueConst object, const char *backtrace,
                                     int depth) {
  if (depth == 0 || JS_GetClassID(object) == ENGINE_CLASS_PROXY)
    return backtrace;
  JSValue prototype = JS_GetPrototype(ctx, object);
  if (!JS_IsObject(prototype))
    return backtrace;
  backtrace = skip_constructors(ctx, prototype, backtrace, depth - 1);
  JSValue constructor = rt_peek(ctx, prototype, "constructor");
  const char *rest = after_frame_of(ctx, backtrace, constructor);
  JS_FreeValue(ctx, constructor);
  JS_FreeValue(ctx, prototype);
  return rest != NULL ? rest : backtrace;
}

/* A syntax error's place is also its first frame, which is where V8's users look. */
static void drop_place_properties(JSContext *ctx, JSValueConst error) {
  static const char *const names[] = {"fileName", "lineNumber", "columnNumber"};
  for (int i = 0; i < RT_COUNT(names); i++) {
    JSAtom name = JS_NewAtom(ctx, names[i]);
    JS_DeleteProperty(ctx, error, name, 0);
    JS_FreeAtom(ctx, name);
  }
}

/* Errors that programs construct keep their words. Those that the engine raises get their
 * backtrace either while pending or just before, and never as a plain Error or a subclass. */
static bool may_be_from_engine(JSContext *ctx, JSValueConst error) {
  static const char *const types[] = {"TypeError", "ReferenceError", "InternalError", "RangeError"};
  const char *name = peek_text(ctx, error, "name");
  bool found = false;
  for (int i = 0; name != NULL && i < RT_COUNT(types); i++)
    found |= strcmp(name, types[i]) == 0;
  JS_FreeCString(ctx, name);
  return found;
}

static int finish_backtrace(JSContext *ctx, JSValueConst error, JSValue raw) {
  const char *backtrace = JS_ToCString(ctx, raw);
  JS_FreeValue(ctx, raw);
  if (backtrace == NULL)
    return -1;
  const char *message = may_be_from_engine(ctx, error) ? peek_text(ctx, error, "message") : NULL;
  if (message != NULL)
    rt_reword_error(ctx, error, message);
  JS_FreeCString(ctx, message);
  drop_place_properties(ctx, error);
  int status = define_stack(ctx, error, skip_constructors(ctx, error, backtrace, 16));
  JS_FreeCString(ctx, backtrace);
  return status;
}

int JS_DefinePropertyValue(JSContext *ctx, JSValueConst this_obj, JSAtom prop, JSValue val,
                           int flags) {
  if (prop != stack_atom || flags != HIDDEN || wants_raw_backtrace || !JS_IsString(val) ||
      JS_GetClassID(this_obj) != ENGINE_CLASS_ERROR) {
    return engine_JS_DefinePropertyValue(ctx, this_obj, prop, val, flags);
  }
  return finish_backtrace(ctx, this_obj, val);
}

const char *rt_backtrace(JSContext *ctx) {
  wants_raw_backtrace = true;
  JSValue probe = JS_CallConstructor(ctx, error_constructor, 0, NULL);
  wants_raw_backtrace = false;
  if (JS_IsException(probe))
    return NULL;
  JSValue raw = JS_GetProperty(ctx, probe, stack_atom);
  const char *backtrace = JS_ToCString(ctx, raw);
  JS_FreeValue(ctx, raw);
  JS_FreeValue(ctx, probe);
  return backtrace;
}

/* Frames carry only names, so the innermost with the function's name is taken to be its own. */
static const char *frames_below(JSContext *ctx, const char *backtrace, JSValueConst function) {
  const char *name = peek_text(ctx, function, "name");
  const char *cursor = backtrace;
  bool found = false;
  rt_frame frame;
  while (name != NULL && !found && rt_frame_read(&cursor, &frame)) {
    found = rt_frame_is_named(&frame, name);
  }
  JS_FreeCString(ctx, name);
  return found ? cursor : backtrace;
}

static JSValue capture_stack_trace(JSContext *ctx, JSValueConst self, int argc,
                                   JSValueConst *argv) {
  if (!JS_IsObject(argv[0]))
    return JS_ThrowTypeError(ctx, "Invalid argument");
  const char *backtrace = rt_backtrace(ctx);
  if (backtrace == NULL)
    return JS_EXCEPTION;
  const char *frames = backtrace;
  rt_frame own;
  rt_frame_read(&frames, &own);
  if (JS_IsFunction(ctx, argv[1]))
    frames = frames_below(ctx, frames, argv[1]);
  int status = define_stack(ctx, argv[0], frames);
  JS_FreeCString(ctx, backtrace);
  return status < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

static const JSCFunctionListEntry statics[] = {
    JS_CFUNC_DEF("captureStackTrace", 2, capture_stack_trace),
    JS_PROP_INT32_DEF("stackTraceLimit", 10, JS_PROP_C_W_E),
};

int rt_add_stack_traces(JSContext *ctx, JSValueConst global) {
  JSValue constructor = JS_GetPropertyStr(ctx, global, "Error");
  if (stack_atom == JS_ATOM_NULL) {
    stack_atom = rt_atom(ctx, "stack");
    error_constructor = JS_DupValue(ctx, constructor);
  }
  int status = RT_EXPORT(ctx, constructor, statics);
  JS_FreeValue(ctx, constructor);
  return status;
}
