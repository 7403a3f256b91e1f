/* Writes the head of an outgoing message, and decides how its body and its connection end. */
#include <ctype.h>
#include <float.h>
#include <stdio.h>
#include <time.h>

#include "bind/http/private.h"

/* The properties of a message that are read or written, then the fields that affect them. */
typedef enum {
  LAST,
  CHUNKED,
  KEEP_ALIVE,
  LENGTH,
  HAS_BODY,
  MAY_CHUNK,
  SEND_DATE,
  STATUS,
  AGENT,
  NO_CONNECTION,
  NO_LENGTH,
  NO_CODING,
  IDLE_MS,
  MAX_REQUESTS,
  EXHAUSTED,
  LATIN1_HEAD,
  FIELD_CONNECTION,
  FIELD_CODING,
  FIELD_LENGTH,
  FIELD_DATE,
  FIELD_TRAILER,
  FIELD_KEEP_ALIVE,
  FIELD_COOKIE,
  FIELD_DISPOSITION,
  NAME_COUNT,
} name;

static const char *const spellings[NAME_COUNT] = {
    [LAST] = "_last",
    [CHUNKED] = "chunkedEncoding",
    [KEEP_ALIVE] = "shouldKeepAlive",
    [LENGTH] = "_contentLength",
    [HAS_BODY] = "_hasBody",
    [MAY_CHUNK] = "useChunkedEncodingByDefault",
    [SEND_DATE] = "sendDate",
    [STATUS] = "statusCode",
    [AGENT] = "agent",
    [NO_CONNECTION] = "_removedConnection",
    [NO_LENGTH] = "_removedContLen",
    [NO_CODING] = "_removedTE",
    [IDLE_MS] = "_keepAliveTimeout",
    [MAX_REQUESTS] = "_maxRequestsPerSocket",
    [EXHAUSTED] = "maxRequestsOnConnectionReached",
    [LATIN1_HEAD] = "_latin1Head",
    [FIELD_CONNECTION] = "connection",
    [FIELD_CODING] = "transfer-encoding",
    [FIELD_LENGTH] = "content-length",
    [FIELD_DATE] = "date",
    [FIELD_TRAILER] = "trailer",
    [FIELD_KEEP_ALIVE] = "keep-alive",
    [FIELD_COOKIE] = "cookie",
    [FIELD_DISPOSITION] = "content-disposition",
};
static _Thread_local JSAtom atoms[NAME_COUNT];

typedef struct {
  JSContext *ctx;
  JSValueConst message;
  http_text text;
  bool has[NAME_COUNT]; /* the fields that the program gave */
  bool chunked;
} head_writer;

/* Reused by each head, unless one is begun while another is being written. */
static _Thread_local http_text spare_text;

#define APPEND(head, literal)                                                                      \
  http_text_append((head)->ctx, &(head)->text, literal, sizeof(literal) - 1)

static JSValue get(head_writer *head, name property) {
  JSValue value = JS_GetProperty(head->ctx, head->message, atoms[property]);
  if (JS_IsException(value))
    head->text.failed = true;
  return value;
}

static bool is(head_writer *head, name property) {
  JSValue value = get(head, property);
  bool truth = JS_ToBool(head->ctx, value) > 0;
  JS_FreeValue(head->ctx, value);
  return truth;
}

/* -1 for what is not a number. */
static int64_t number(head_writer *head, name property) {
  JSValue value = get(head, property);
  int64_t result = -1;
  if (JS_IsNumber(value))
    JS_ToInt64(head->ctx, &result, value);
  JS_FreeValue(head->ctx, value);
  return result;
}

static void set(head_writer *head, name property, JSValue value) {
  if (JS_SetProperty(head->ctx, head->message, atoms[property], value) < 0)
    head->text.failed = true;
}

static void append_number(head_writer *head, uint64_t value) {
  char digits[20];
  size_t start = sizeof digits;
  do
    digits[--start] = (char)('0' + value % 10);
  while ((value /= 10) > 0);
  http_text_append(head->ctx, &head->text, digits + start, sizeof digits - start);
}

static void append_string(head_writer *head, JSValueConst string) {
  rt_text text;
  if (rt_to_latin1(head->ctx, string, &text) < 0)
    head->text.failed = true;
  else
    http_text_append(head->ctx, &head->text, text.data, text.length);
  rt_text_free(head->ctx, &text);
}

/* Whether the text written since `start` holds `word`, apart from other words. */
static bool mentions(const head_writer *head, size_t start, const char *word) {
  const char *text = head->text.data;
  size_t length = strlen(word);
  for (size_t i = start; i + length <= head->text.length; i++) {
    if (strncasecmp(text + i, word, length) == 0 && !isalnum((uint8_t)text[i - 1]) &&
        (i + length == head->text.length || !isalnum((uint8_t)text[i + length]))) {
      return true;
    }
  }
  return false;
}

/* Whether the text written since `start` is a whole number that a double holds exactly. */
static bool read_digits(const head_writer *head, size_t start, double *number) {
  *number = 0;
  if (head->text.length - start > DBL_DIG)
    return false;
  for (size_t i = start; i < head->text.length; i++) {
    unsigned digit = (unsigned)(head->text.data[i] - '0');
    if (digit > 9)
      return false;
    *number = 10 * *number + digit;
  }
  return true;
}

static void take_note(head_writer *head, JSAtom key, JSValueConst value, size_t start) {
  name field = FIELD_CONNECTION;
  while (field < NAME_COUNT && atoms[field] != key)
    field++;
  if (field == NAME_COUNT || head->text.failed)
    return;
  head->has[field] = true;
  double length;
  if (field == FIELD_CONNECTION) {
    set(head, mentions(head, start, "close") ? LAST : KEEP_ALIVE, JS_TRUE);
  } else if (field == FIELD_CODING) {
    head->chunked |= mentions(head, start, "chunked");
  } else if (field == FIELD_DISPOSITION) {
    /* Programs put the bytes of a file's name there, which must not be encoded a second time. */
    set(head, LATIN1_HEAD, JS_TRUE);
  } else if (field == FIELD_LENGTH &&
             (read_digits(head, start, &length) || JS_ToFloat64(head->ctx, &length, value) == 0)) {
    set(head, LENGTH, JS_NewFloat64(head->ctx, length));
  }
}

/* Only strings are known to be as they were when the field was set; the rest are checked again. */
static void append_value(head_writer *head, const http_field *field, JSValueConst value) {
  JSValue text = JS_ToString(head->ctx, value);
  size_t start = head->text.length;
  if (JS_IsException(text)) {
    head->text.failed = true;
  } else if (JS_IsString(field->value) || http_is_field_value(head->ctx, text, field->relaxed)) {
    append_string(head, text);
    take_note(head, field->key, text, start);
  } else {
    rt_throw(head->ctx, RT_TYPE_ERROR, "ERR_INVALID_CHAR", "Invalid character in header content");
    head->text.failed = true;
  }
  JS_FreeValue(head->ctx, text);
}

/* An array makes a line of each element, but a request may have only one line of cookies. */
static void append_field(head_writer *head, const http_field *field) {
  bool is_list = rt_is_array(field->value);
  bool one_line = field->key == atoms[FIELD_COOKIE];
  uint32_t count = 1;
  if (is_list && rt_array_length(head->ctx, field->value, &count) < 0)
    head->text.failed = true;
  for (uint32_t i = 0; i < count && !head->text.failed; i++) {
    if (i == 0 || !one_line) {
      append_string(head, field->name);
      APPEND(head, ": ");
    }
    JSValue value = is_list ? JS_GetPropertyUint32(head->ctx, field->value, i)
                            : JS_DupValue(head->ctx, field->value);
    append_value(head, field, value);
    JS_FreeValue(head->ctx, value);
    if (one_line && i + 1 < count)
      APPEND(head, "; ");
    else
      APPEND(head, "\r\n");
  }
}

static void append_fields(head_writer *head, const http_fields *fields) {
  for (uint32_t i = 0; i < fields->count && !head->text.failed; i++) {
    /* A value's toString() could change the list. */
    http_field field = fields->items[i];
    JS_DupValue(head->ctx, field.name);
    JS_DupValue(head->ctx, field.value);
    append_field(head, &field);
    JS_FreeValue(head->ctx, field.name);
    JS_FreeValue(head->ctx, field.value);
  }
}

static void append_date(head_writer *head) {
  static _Thread_local char line[64];
  static _Thread_local size_t length;
  static _Thread_local time_t formatted_at = -1;
  time_t now = time(NULL);
  if (now != formatted_at) {
    /* strftime would follow the locale that line editing sets. */
    struct tm t;
    gmtime_r(&now, &t);
    length = (size_t)snprintf(line, sizeof line, "Date: %.3s, %02d %.3s %d %02d:%02d:%02d GMT\r\n",
                              &"SunMonTueWedThuFriSat"[3 * t.tm_wday], t.tm_mday,
                              &"JanFebMarAprMayJunJulAugSepOctNovDec"[3 * t.tm_mon],
                              t.tm_year + 1900, t.tm_hour, t.tm_min, t.tm_sec);
    formatted_at = now;
  }
  http_text_append(head->ctx, &head->text, line, length);
}

static void append_idle_limit(head_writer *head) {
  int64_t idle_ms = number(head, IDLE_MS);
  if (idle_ms <= 0 || head->has[FIELD_KEEP_ALIVE])
    return;
  APPEND(head, "Keep-Alive: timeout=");
  append_number(head, (uint64_t)idle_ms / 1000);
  int64_t max_requests = number(head, MAX_REQUESTS);
  if (max_requests > 0) {
    APPEND(head, ", max=");
    append_number(head, (uint64_t)max_requests);
  }
  APPEND(head, "\r\n");
}

static void append_connection(head_writer *head, bool may_chunk) {
  bool wanted = is(head, KEEP_ALIVE);
  if (is(head, NO_CONNECTION)) {
    set(head, LAST, JS_NewBool(head->ctx, !wanted));
  } else if (!wanted || !(may_chunk || head->has[FIELD_LENGTH] || is(head, AGENT))) {
    set(head, LAST, JS_TRUE);
    APPEND(head, "Connection: close\r\n");
  } else if (is(head, EXHAUSTED)) {
    APPEND(head, "Connection: close\r\n");
  } else {
    APPEND(head, "Connection: keep-alive\r\n");
    append_idle_limit(head);
  }
}

static void append_framing(head_writer *head, bool may_chunk) {
  if (!is(head, HAS_BODY))
    return;
  int64_t length = head->has[FIELD_TRAILER] || is(head, NO_LENGTH) ? -1 : number(head, LENGTH);
  if (may_chunk && length >= 0) {
    APPEND(head, "Content-Length: ");
    append_number(head, (uint64_t)length);
    APPEND(head, "\r\n");
  } else if (may_chunk && !is(head, NO_CODING)) {
    APPEND(head, "Transfer-Encoding: chunked\r\n");
    head->chunked = true;
  } else {
    set(head, LAST, JS_TRUE);
  }
}

static void append_implied_fields(head_writer *head) {
  if (!head->has[FIELD_DATE] && is(head, SEND_DATE))
    append_date(head);
  if (head->chunked && (number(head, STATUS) == 204 || number(head, STATUS) == 304)) {
    /* Peers disagree on whether such a reply ends with a last chunk, so the connection is not
     * reused. */
    head->chunked = false;
    set(head, KEEP_ALIVE, JS_FALSE);
  }
  bool may_chunk = is(head, MAY_CHUNK);
  if (!head->has[FIELD_CONNECTION])
    append_connection(head, may_chunk);
  if (!head->has[FIELD_LENGTH] && !head->has[FIELD_CODING])
    append_framing(head, may_chunk);
  if (head->chunked) {
    set(head, CHUNKED, JS_TRUE);
  } else if (head->has[FIELD_TRAILER] && !head->text.failed) {
    rt_throw(head->ctx, RT_ERROR, "ERR_HTTP_TRAILER_INVALID",
             "Trailers are invalid with this transfer encoding");
    head->text.failed = true;
  }
}

static JSValue format_head(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  head_writer head = {.ctx = ctx, .message = argv[0], .text = spare_text};
  spare_text = (http_text){0};
  append_string(&head, argv[1]);
  const http_fields *fields = rt_try_unwrap(argv[2], &http_fields_class);
  if (fields != NULL)
    append_fields(&head, fields);
  if (!head.text.failed)
    append_implied_fields(&head);
  APPEND(&head, "\r\n");
  JSValue result = head.text.failed ? JS_EXCEPTION
                                    : rt_string_from_latin1(ctx, head.text.data, head.text.length);
  http_text_clear(ctx, &head.text);
  js_free(ctx, spare_text.data);
  spare_text = head.text;
  return result;
}

static void free_spare_text(void) {
  js_free(rt_context(), spare_text.data);
  spare_text = (http_text){0};
}

int http_export_head(JSContext *ctx, JSValueConst exports) {
  static _Thread_local rt_exit_hook at_exit = {.run = free_spare_text};
  rt_at_exit(&at_exit);
  for (int i = 0; i < NAME_COUNT; i++)
    atoms[i] = rt_atom(ctx, spellings[i]);
  return rt_set(ctx, exports, "formatHead", JS_NewCFunction(ctx, format_head, "formatHead", 3));
}
