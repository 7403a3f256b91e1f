/* Relative times, lists, and the names of languages, places and the like. */
#include <string.h>

#include "bind/intl/call.h"

ICU_CLOSER(close_relative_format, ureldatefmt_close)
ICU_CLOSER(close_list_format, ulistfmt_close)
ICU_CLOSER(close_names, uldn_close)

static JSValue open_relative_format(icu_call *call, JSValueConst *argv) {
  const char *locale = icu_to_locale(call, argv[0]);
  UDateRelativeDateTimeFormatterStyle style = icu_to_int(call, argv[1]);
  UNumberFormat *numbers = icu.unum_open(UNUM_DECIMAL, NULL, 0, locale, NULL, &call->status);
  if (icu_failed(call))
    return JS_UNDEFINED;
  /* Asks for the locale's own minimum, so that Polish has "1000" and "10 000". */
  icu.unum_setAttribute(numbers, UNUM_MINIMUM_GROUPING_DIGITS, -2);
  URelativeDateTimeFormatter *format =
      icu.ureldatefmt_open(locale, numbers, style, UDISPCTX_CAPITALIZATION_NONE, &call->status);
  return icu_wrap(call, format, close_relative_format);
}

static JSValue format_relative(icu_call *call, JSValueConst *argv) {
  const URelativeDateTimeFormatter *format = icu_unwrap(call, argv[0], close_relative_format);
  double amount = icu_to_double(call, argv[1]);
  URelativeDateTimeUnit unit = icu_to_int(call, argv[2]);
  UFormattedRelativeDateTime *result = icu.ureldatefmt_openResult(&call->status);
  if (JS_ToBool(call->ctx, argv[3])) {
    icu.ureldatefmt_formatNumericToResult(format, amount, unit, result, &call->status);
  } else {
    icu.ureldatefmt_formatToResult(format, amount, unit, result, &call->status);
  }
  JSValue fields = icu_formatted(call, icu.ureldatefmt_resultAsValue(result, &call->status),
                                 JS_ToBool(call->ctx, argv[4]));
  icu.ureldatefmt_closeResult(result);
  return fields;
}

static JSValue open_list_format(icu_call *call, JSValueConst *argv) {
  const char *locale = icu_to_locale(call, argv[0]);
  UListFormatterType type = icu_to_int(call, argv[1]);
  UListFormatterWidth width = icu_to_int(call, argv[2]);
  return icu_wrap(call, icu.ulistfmt_openForType(locale, type, width, &call->status),
                  close_list_format);
}

static JSValue format_list(icu_call *call, JSValueConst *argv) {
  const UListFormatter *format = icu_unwrap(call, argv[0], close_list_format);
  uint32_t count = 0;
  if (rt_array_length(call->ctx, argv[1], &count) < 0)
    icu_threw(call);
  const UChar **items = icu_allocate(call, count * sizeof *items);
  int32_t *lengths = icu_allocate(call, count * sizeof *lengths);
  for (uint32_t i = 0; i < count && !icu_failed(call); i++) {
    JSValue item = JS_GetPropertyUint32(call->ctx, argv[1], i);
    icu_text text = icu_to_text(call, item);
    JS_FreeValue(call->ctx, item);
    items[i] = text.data;
    lengths[i] = text.length;
  }
  UFormattedList *result = icu.ulistfmt_openResult(&call->status);
  icu.ulistfmt_formatStringsToResult(format, items, lengths, (int32_t)count, result, &call->status);
  JSValue fields = icu_formatted(call, icu.ulistfmt_resultAsValue(result, &call->status),
                                 JS_ToBool(call->ctx, argv[2]));
  icu.ulistfmt_closeResult(result);
  return fields;
}

static JSValue open_names(icu_call *call, JSValueConst *argv) {
  const char *locale = icu_to_locale(call, argv[0]);
  UDisplayContext contexts[] = {
      JS_ToBool(call->ctx, argv[1]) ? UDISPCTX_LENGTH_FULL : UDISPCTX_LENGTH_SHORT,
      JS_ToBool(call->ctx, argv[2]) ? UDISPCTX_DIALECT_NAMES : UDISPCTX_STANDARD_NAMES,
      JS_ToBool(call->ctx, argv[3]) ? UDISPCTX_SUBSTITUTE : UDISPCTX_NO_SUBSTITUTE,
  };
  return icu_wrap(call,
                  icu.uldn_openForContext(locale, contexts, RT_COUNT(contexts), &call->status),
                  close_names);
}

static int32_t write_name(icu_call *call, const ULocaleDisplayNames *names, const char *type,
                          const char *code) {
  if (strcmp(type, "language") == 0)
    return icu.uldn_localeDisplayName(names, code, call->output, call->capacity, &call->status);
  if (strcmp(type, "region") == 0)
    return icu.uldn_regionDisplayName(names, code, call->output, call->capacity, &call->status);
  if (strcmp(type, "script") == 0)
    return icu.uldn_scriptDisplayName(names, code, call->output, call->capacity, &call->status);
  return icu.uldn_keyValueDisplayName(names, type, code, call->output, call->capacity,
                                      &call->status);
}

static JSValue display_name(icu_call *call, JSValueConst *argv) {
  const ULocaleDisplayNames *names = icu_unwrap(call, argv[0], close_names);
  const char *type = icu_to_ascii(call, argv[1]);
  const char *code = (strcmp(type, "language") == 0 ? icu_to_locale : icu_to_ascii)(call, argv[2]);
  if (icu_failed(call))
    return JS_UNDEFINED;
  int32_t length;
  do {
    length = write_name(call, names, type, code);
  } while (icu_retry(call, length));
  /* That is how ICU says that it has no name. */
  if (call->status == U_ILLEGAL_ARGUMENT_ERROR) {
    call->status = U_ZERO_ERROR;
    return JS_UNDEFINED;
  }
  return icu_string(call, call->output, length);
}

const icu_function icu_phrase_functions[] = {
    {"openRelativeFormat", 2, open_relative_format, 64, "Intl.RelativeTimeFormat"},
    {"formatRelative", 5, format_relative, 64, "Intl.RelativeTimeFormat"},
    {"openListFormat", 3, open_list_format, 67, "Formatting a list"},
    {"formatList", 3, format_list, 67, "Formatting a list"},
    {"openNames", 4, open_names, 0, NULL},
    {"displayName", 3, display_name, 0, NULL},
    {0},
};
