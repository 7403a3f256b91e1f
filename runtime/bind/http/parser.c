/* The Parser class, which raises what a scanner finds as events. */
#include <stddef.h>

#include "bind/http/scanner.h"
#include "bind/stream/stream.h"

enum {
  HEAD_KEEP_ALIVE = 1,
  HEAD_UPGRADE = 2,
  HEAD_HAS_HOST = 4,
  HEAD_HAS_EXPECT = 8,
  HEAD_VERSION_SHIFT = 4,
};
enum {
  BODY_FOLLOWS,
  BODY_ABSENT,
  BODY_IS_UPGRADE
};

typedef enum {
  ON_HEAD,
  ON_BODY,
  ON_COMPLETE,
  ON_STOP,
  ON_ERROR,
  EVENT_COUNT
} event;
static const char *const event_names[] = {"onHead", "onBody", "onComplete", "onStop", "onError"};

typedef struct {
  http_scanner scanner;
  rt_stream_reader_t reader;
  JSValue object; /* not owned */
  JSValue receiver;
  JSValue handle; /* the one being consumed, which holds this parser in turn */
  rt_stream_t *stream;
  rt_callback events[EVENT_COUNT];
  uint64_t awaited_since_ms;
  bool fresh; /* no message has been completed */
  bool upgrading;
  bool running;
  bool closed;
} http_parser;

/* One pass over some input. */
typedef struct {
  const char *start;
  const char *cursor;
  const char *end;
  bool from_loop;
  bool stopping;
} input_pass;

static rt_class parser_class;

/* Returns the event's answer as an integer, or -1 if it threw. Takes `argv`. */
static int raise_event(http_parser *parser, const input_pass *pass, event which, int argc,
                       JSValue *argv) {
  JSValue result = rt_call(&parser->events[which], parser->receiver, argc, argv);
  bool threw = JS_IsException(result);
  int tag = JS_VALUE_GET_TAG(result);
  int answer = tag == JS_TAG_INT || tag == JS_TAG_BOOL ? JS_VALUE_GET_INT(result) : 0;
  JS_FreeValue(rt_context(), result);
  /* Node runs its queues after each piece of a body that it reads straight from a socket. */
  if (pass->from_loop && (threw || which == ON_BODY)) {
    rt_scope_close(threw);
    rt_scope_open();
    return answer;
  }
  return threw ? -1 : answer;
}

static JSValue method_name(JSContext *ctx, const http_scanner *scanner) {
  static _Thread_local JSValue *names;
  if (names == NULL && (names = js_calloc(ctx, UINT8_MAX + 1, sizeof *names)) == NULL)
    return JS_EXCEPTION;
  _Static_assert(sizeof scanner->llhttp.method == 1, "every method has a slot");
  JSValue *name = &names[scanner->llhttp.method];
  if (!JS_IsString(*name)) {
    rt_keep(name, JS_NewAtomString(ctx, llhttp_method_name(scanner->llhttp.method)));
  }
  return JS_DupValue(ctx, *name);
}

static JSValue text_part(JSContext *ctx, const http_text *text, size_t start, size_t end) {
  return rt_string_from_latin1(ctx, start < end ? text->data + start : "", end - start);
}

static int raise_head(JSContext *ctx, http_parser *parser, const input_pass *pass) {
  http_scanner *scanner = &parser->scanner;
  const llhttp_t *head = &scanner->llhttp;
  int flags = (llhttp_should_keep_alive(head) ? HEAD_KEEP_ALIVE : 0) |
              (head->upgrade ? HEAD_UPGRADE : 0) | (scanner->has_host ? HEAD_HAS_HOST : 0) |
              (scanner->has_expect ? HEAD_HAS_EXPECT : 0) |
              (head->http_major * 10 + head->http_minor) << HEAD_VERSION_SHIFT;
  JSValue argv[] = {
      JS_NewInt32(ctx, flags),
      head->type == HTTP_REQUEST ? method_name(ctx, scanner) : JS_NewInt32(ctx, head->status_code),
      text_part(ctx, &scanner->text, 0, scanner->first_length),
      text_part(ctx, &scanner->text, scanner->first_length, scanner->text.length),
  };
  int body = raise_event(parser, pass, ON_HEAD, RT_COUNT(argv), argv);
  if (body > BODY_FOLLOWS)
    http_scan_skip_body(scanner);
  parser->upgrading = body == BODY_IS_UPGRADE;
  return body;
}

static int raise_complete(JSContext *ctx, http_parser *parser, input_pass *pass) {
  const http_text *text = &parser->scanner.text;
  JSValue trailers = text->length > 0 ? text_part(ctx, text, 0, text->length) : JS_UNDEFINED;
  parser->fresh = false;
  parser->awaited_since_ms = uv_now(rt_loop());
  int stop = raise_event(parser, pass, ON_COMPLETE, 1, &trailers);
  pass->stopping = stop > 0 || parser->upgrading;
  return stop;
}

static int raise_error(JSContext *ctx, http_parser *parser, const input_pass *pass) {
  const char *reason = parser->scanner.error_reason;
  JSValue error = pass->start == NULL ? rt_error(ctx, RT_ERROR, NULL, "Parse Error")
                                      : rt_error(ctx, RT_ERROR, NULL, "Parse Error: %s", reason);
  bool failed = rt_set(ctx, error, "bytesParsed", JS_NewInt64(ctx, pass->cursor - pass->start)) ||
                rt_set(ctx, error, "code", JS_NewString(ctx, parser->scanner.error_code)) ||
                rt_set(ctx, error, "reason", JS_NewString(ctx, reason)) ||
                (pass->start != NULL &&
                 rt_set(ctx, error, "rawPacket",
                        rt_buffer_copy(ctx, pass->start, (size_t)(pass->end - pass->start))));
  error = rt_unless_failed(ctx, error, failed);
  parser->closed = true;
  return raise_event(parser, pass, ON_ERROR, 1, &error);
}

static int raise_result(JSContext *ctx, http_parser *parser, input_pass *pass, scan_result result) {
  JSValue chunk;
  switch (result) {
  case SCAN_HEAD: return raise_head(ctx, parser, pass);
  case SCAN_BODY:
    chunk = rt_buffer_copy(ctx, parser->scanner.body, parser->scanner.body_length);
    return raise_event(parser, pass, ON_BODY, 1, &chunk);
  case SCAN_COMPLETE: return raise_complete(ctx, parser, pass);
  case SCAN_ERROR: return raise_error(ctx, parser, pass);
  case SCAN_MORE: break;
  }
  return 0;
}

static int run(JSContext *ctx, http_parser *parser, input_pass *pass) {
  bool was_idle = parser->scanner.place == BETWEEN_MESSAGES;
  int status = 0;
  parser->running = true;
  while (status >= 0 && !parser->closed && !pass->stopping) {
    scan_result result = http_scan(&parser->scanner, &pass->cursor, pass->end);
    if (result == SCAN_MORE)
      break;
    status = raise_result(ctx, parser, pass, result);
  }
  parser->running = false;
  if (was_idle && parser->scanner.place != BETWEEN_MESSAGES)
    parser->awaited_since_ms = uv_now(rt_loop());
  /* The rest of the input is lost, so nothing that follows could be trusted. */
  if (status < 0)
    parser->closed = true;
  if (parser->closed || !pass->stopping)
    return status;
  JSValue rest = rt_buffer_copy(ctx, pass->cursor, (size_t)(pass->end - pass->cursor));
  return raise_event(parser, pass, ON_STOP, 1, &rest);
}

static void read_from_loop(rt_stream_reader_t *reader, const char *bytes, size_t length) {
  JSContext *ctx = rt_context();
  http_parser *self = (http_parser *)((char *)reader - offsetof(http_parser, reader));
  JSValue object = JS_DupValue(ctx, self->object);
  rt_scope_open();
  run(ctx, self, &(input_pass){bytes, bytes, bytes + length, .from_loop = true});
  rt_scope_close(false);
  JS_FreeValue(ctx, object);
}

static JSValue execute(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  http_parser *parser = rt_unwrap(ctx, self, &parser_class);
  if (parser == NULL)
    return JS_EXCEPTION;
  if (parser->running)
    return JS_ThrowTypeError(ctx, "the HTTP parser is already running");
  rt_pin pin = {0};
  rt_bytes bytes;
  if (rt_pin_bytes(ctx, &pin, argv[0], &bytes) < 0)
    return JS_EXCEPTION;
  const char *start = (const char *)bytes.data;
  int status =
      run(ctx, parser, &(input_pass){start, start, start + bytes.length, .from_loop = false});
  rt_unpin(&pin);
  return status < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

static JSValue finish(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  http_parser *parser = rt_unwrap(ctx, self, &parser_class);
  if (parser == NULL)
    return JS_EXCEPTION;
  if (parser->closed || parser->running)
    return JS_UNDEFINED;
  int status = raise_result(ctx, parser, &(input_pass){0}, http_scan_end(&parser->scanner));
  return status < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

static JSValue consume(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                       int closes) {
  http_parser *parser = rt_unwrap(ctx, self, &parser_class);
  if (parser == NULL)
    return JS_EXCEPTION;
  parser->closed |= closes;
  if (parser->stream != NULL) {
    rt_stream_set_reader(parser->stream, NULL);
    parser->stream = NULL;
    JSValue handle = parser->handle;
    parser->handle = JS_UNDEFINED;
    int status = rt_set(ctx, handle, "parser", JS_UNDEFINED);
    JS_FreeValue(ctx, handle);
    if (status)
      return JS_EXCEPTION;
  }
  if (closes || JS_IsUndefined(argv[0]))
    return JS_UNDEFINED;
  rt_stream_t *stream = rt_stream_from(ctx, argv[0]);
  if (stream == NULL || rt_set(ctx, argv[0], "parser", JS_DupValue(ctx, self)))
    return JS_EXCEPTION;
  parser->handle = JS_DupValue(ctx, argv[0]);
  parser->stream = stream;
  rt_stream_set_reader(stream, &parser->reader);
  return JS_UNDEFINED;
}

typedef enum {
  IN_MESSAGE,
  HEAD_AGE,
  MESSAGE_AGE
} property;

static JSValue get_property(JSContext *ctx, JSValueConst self, int which) {
  http_parser *parser = rt_unwrap(ctx, self, &parser_class);
  if (parser == NULL)
    return JS_EXCEPTION;
  scan_place place = parser->scanner.place;
  bool in_message = place != BETWEEN_MESSAGES;
  if (which == IN_MESSAGE)
    return JS_NewBool(ctx, in_message);
  bool awaited = (in_message || parser->fresh) && (which == MESSAGE_AGE || place <= IN_HEAD);
  return JS_NewInt64(ctx, awaited ? (int64_t)(uv_now(rt_loop()) - parser->awaited_since_ms) : 0);
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  http_parser *parser;
  JSValue object = rt_object_new(ctx, &parser_class, new_target, &parser);
  if (JS_IsException(object))
    return object;
  uint32_t leniency;
  if (rt_to_uint32(ctx, argv[4], &leniency) < 0)
    return rt_unless_failed(ctx, object, true);
  http_scanner_init(&parser->scanner, JS_ToBool(ctx, argv[1]), (scan_leniency)leniency);
  parser->object = object;
  parser->receiver = JS_DupValue(ctx, argv[0]);
  parser->reader.on_bytes = read_from_loop;
  parser->fresh = true;
  parser->awaited_since_ms = uv_now(rt_loop());
  bool failed = rt_to_size(ctx, argv[2], SIZE_MAX / 4, &parser->scanner.max_head_bytes) < 0 ||
                rt_to_uint32(ctx, argv[3], &parser->scanner.max_fields) < 0;
  for (int i = 0; i < EVENT_COUNT && !failed; i++) {
    JSValue function = JS_GetPropertyStr(ctx, argv[0], event_names[i]);
    failed = JS_IsException(function) || rt_callback_set(ctx, &parser->events[i], function) < 0;
    JS_FreeValue(ctx, function);
  }
  return rt_unless_failed(ctx, object, failed);
}

static void mark(JSRuntime *engine, void *self, JS_MarkFunc *mark_value) {
  http_parser *parser = self;
  JS_MarkValue(engine, parser->receiver, mark_value);
  JS_MarkValue(engine, parser->handle, mark_value);
  for (int i = 0; i < EVENT_COUNT; i++)
    rt_callback_mark(engine, &parser->events[i], mark_value);
}

static void finalize(JSRuntime *engine, void *self) {
  http_parser *parser = self;
  JS_FreeValueRT(engine, parser->receiver);
  JS_FreeValueRT(engine, parser->handle);
  for (int i = 0; i < EVENT_COUNT; i++)
    rt_callback_clear(&parser->events[i]);
  js_free_rt(engine, parser->scanner.text.data);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_DEF("execute", 1, execute),
    JS_CFUNC_DEF("finish", 0, finish),
    JS_CFUNC_MAGIC_DEF("consume", 1, consume, false),
    JS_CFUNC_MAGIC_DEF("close", 0, consume, true),
    JS_CGETSET_MAGIC_DEF("inMessage", get_property, NULL, IN_MESSAGE),
    JS_CGETSET_MAGIC_DEF("headAgeMs", get_property, NULL, HEAD_AGE),
    JS_CGETSET_MAGIC_DEF("messageAgeMs", get_property, NULL, MESSAGE_AGE),
};

static rt_class parser_class = {
    .name = "Parser",
    .size = sizeof(http_parser),
    .construct = construct,
    .construct_length = 5,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .mark = mark,
    .finalize = finalize,
};

#define CONSTANT(name) JS_PROP_INT32_DEF(#name, name, JS_PROP_ENUMERABLE)

static const JSCFunctionListEntry constants[] = {
    CONSTANT(HEAD_KEEP_ALIVE), CONSTANT(HEAD_UPGRADE),       CONSTANT(HEAD_HAS_HOST),
    CONSTANT(HEAD_HAS_EXPECT), CONSTANT(HEAD_VERSION_SHIFT), CONSTANT(BODY_FOLLOWS),
    CONSTANT(BODY_ABSENT),     CONSTANT(BODY_IS_UPGRADE),    CONSTANT(PARSE_STRICT),
    CONSTANT(PARSE_RELAXED),   CONSTANT(PARSE_INSECURE),     CONSTANT(HTTP_LLHTTP_IS_CURRENT),
};

int http_export_parser(JSContext *ctx, JSValueConst exports) {
  if (rt_class_export(ctx, exports, &parser_class) < 0)
    return -1;
  return RT_EXPORT(ctx, exports, constants);
}
