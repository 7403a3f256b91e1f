/* Collation, case and segments. */
#include "bind/intl/call.h"

ICU_CLOSER(close_collator, ucol_close)
ICU_CLOSER(close_segmenter, ubrk_close)

static JSValue open_collator(icu_call *call, JSValueConst *argv) {
  return icu_wrap(call, icu.ucol_open(icu_to_locale(call, argv[0]), &call->status), close_collator);
}

static JSValue collator_attribute(icu_call *call, JSValueConst *argv) {
  UCollator *collator = icu_unwrap(call, argv[0], close_collator);
  UColAttribute attribute = (UColAttribute)icu_to_int(call, argv[1]);
  if (!JS_IsUndefined(argv[2])) {
    UColAttributeValue value = (UColAttributeValue)icu_to_int(call, argv[2]);
    icu.ucol_setAttribute(collator, attribute, value, &call->status);
  }
  return JS_NewInt32(call->ctx, icu.ucol_getAttribute(collator, attribute, &call->status));
}

static icu_text coerce_to_text(icu_call *call, JSValueConst value) {
  if (JS_IsString(value) || icu_failed(call))
    return icu_to_text(call, value);
  JSValue string = JS_ToString(call->ctx, value);
  if (JS_IsException(string))
    icu_threw(call);
  icu_text text = icu_to_text(call, string);
  JS_FreeValue(call->ctx, string);
  return text;
}

/* It converts its arguments itself, so that a sort need not pass through JavaScript. */
static JSValue compare(icu_call *call, JSValueConst *argv) {
  const UCollator *collator = icu_unwrap(call, argv[0], close_collator);
  icu_text a = coerce_to_text(call, argv[1]);
  icu_text b = coerce_to_text(call, argv[2]);
  if (icu_failed(call))
    return JS_UNDEFINED;
  return JS_NewInt32(call->ctx, icu.ucol_strcoll(collator, a.data, a.length, b.data, b.length));
}

static JSValue change_case(icu_call *call, JSValueConst *argv) {
  const char *locale = icu_to_locale(call, argv[0]);
  icu_text text = icu_to_text(call, argv[1]);
  __typeof__(u_strToUpper) *change =
      JS_ToBool(call->ctx, argv[2]) ? icu.u_strToUpper : icu.u_strToLower;
  int32_t length;
  do {
    length = change(call->output, call->capacity, text.data, text.length, locale, &call->status);
  } while (icu_retry(call, length));
  return icu_string(call, call->output, length);
}

static JSValue open_segmenter(icu_call *call, JSValueConst *argv) {
  const char *locale = icu_to_locale(call, argv[0]);
  UBreakIteratorType type = (UBreakIteratorType)icu_to_int(call, argv[1]);
  return icu_wrap(call, icu.ubrk_open(type, locale, NULL, 0, &call->status), close_segmenter);
}

static JSValue find_segments(icu_call *call, JSValueConst *argv) {
  UBreakIterator *breaks = icu_unwrap(call, argv[0], close_segmenter);
  icu_text text = icu_to_text(call, argv[1]);
  int32_t start = icu_to_int(call, argv[2]);
  int32_t limit = icu_to_int(call, argv[3]);
  if (icu_failed(call))
    return JS_UNDEFINED;
  icu.ubrk_setText(breaks, text.data, text.length, &call->status);
  JSValue ends = JS_NewArray(call->ctx);
  int32_t end = start == 0 ? icu.ubrk_next(breaks) : icu.ubrk_following(breaks, start);
  for (int32_t i = 0; i < limit && end != UBRK_DONE && !icu_failed(call); i++) {
    bool is_word = icu.ubrk_getRuleStatus(breaks) >= UBRK_WORD_NONE_LIMIT;
    icu_set_index(call, ends, (uint32_t)i, JS_NewInt32(call->ctx, end * 2 + is_word));
    end = icu.ubrk_next(breaks);
  }
  /* The iterator outlives the text. */
  icu.ubrk_setText(breaks, u"", 0, &(UErrorCode){U_ZERO_ERROR});
  return ends;
}

const icu_function icu_text_functions[] = {
    {"openCollator", 1, open_collator, 0, NULL},
    {"collatorAttribute", 3, collator_attribute, 0, NULL},
    {"compare", 3, compare, 0, NULL},
    {"changeCase", 3, change_case, 0, NULL},
    {"openSegmenter", 2, open_segmenter, 0, NULL},
    {"findSegments", 4, find_segments, 0, NULL},
    {0},
};
