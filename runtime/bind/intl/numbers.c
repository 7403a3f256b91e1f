/* Numbers, their ranges and their plural forms. */
#include <string.h>

#include "bind/intl/call.h"

ICU_CLOSER(close_format, unumf_close)
ICU_CLOSER(close_plain_format, unum_close)
ICU_CLOSER(close_range_format, unumrf_close)
ICU_CLOSER(close_rules, uplrules_close)

static JSValue open_format(icu_call *call, JSValueConst *argv) {
  const char *locale = icu_to_locale(call, argv[0]);
  icu_text skeleton = icu_to_text(call, argv[1]);
  UNumberFormatter *format =
      icu.unumf_openForSkeletonAndLocale(skeleton.data, skeleton.length, locale, &call->status);
  return icu_wrap(call, format, close_format);
}

/* The caller closes the result. */
static UFormattedNumber *format_value(icu_call *call, JSValueConst handle, JSValueConst value) {
  const UNumberFormatter *format = icu_unwrap(call, handle, close_format);
  UFormattedNumber *result = icu.unumf_openResult(&call->status);
  if (JS_IsString(value)) {
    const char *digits = icu_to_ascii(call, value);
    icu.unumf_formatDecimal(format, digits, (int32_t)strlen(digits), result, &call->status);
  } else {
    icu.unumf_formatDouble(format, icu_to_double(call, value), result, &call->status);
  }
  return result;
}

static JSValue format_number(icu_call *call, JSValueConst *argv) {
  UFormattedNumber *result = format_value(call, argv[0], argv[1]);
  int32_t length;
  do {
    length = icu.unumf_resultToString(result, call->output, call->capacity, &call->status);
  } while (icu_retry(call, length));
  icu.unumf_closeResult(result);
  return icu_string(call, call->output, length);
}

static JSValue format_fields(icu_call *call, JSValueConst *argv) {
  UFormattedNumber *result = format_value(call, argv[0], argv[1]);
  JSValue fields = icu_formatted(call, icu.unumf_resultAsValue(result, &call->status), true);
  icu.unumf_closeResult(result);
  return fields;
}

static JSValue open_plain_format(icu_call *call, JSValueConst *argv) {
  const char *locale = icu_to_locale(call, argv[0]);
  UNumberFormatStyle style = icu_to_int(call, argv[1]);
  return icu_wrap(call, icu.unum_open(style, NULL, 0, locale, NULL, &call->status),
                  close_plain_format);
}

static JSValue set_attribute(icu_call *call, JSValueConst *argv) {
  UNumberFormat *format = icu_unwrap(call, argv[0], close_plain_format);
  UNumberFormatAttribute attribute = icu_to_int(call, argv[1]);
  int32_t value = icu_to_int(call, argv[2]);
  if (!icu_failed(call))
    icu.unum_setAttribute(format, attribute, value);
  return JS_UNDEFINED;
}

static JSValue format_plain_number(icu_call *call, JSValueConst *argv) {
  const UNumberFormat *format = icu_unwrap(call, argv[0], close_plain_format);
  const char *digits = JS_IsString(argv[1]) ? icu_to_ascii(call, argv[1]) : NULL;
  int32_t length;
  do {
    if (digits != NULL) {
      length = icu.unum_formatDecimal(format, digits, (int32_t)strlen(digits), call->output,
                                      call->capacity, NULL, &call->status);
    } else {
      double value = icu_to_double(call, argv[1]);
      length =
          icu.unum_formatDouble(format, value, call->output, call->capacity, NULL, &call->status);
    }
  } while (icu_retry(call, length));
  return icu_string(call, call->output, length);
}

static JSValue open_range_format(icu_call *call, JSValueConst *argv) {
  const char *locale = icu_to_locale(call, argv[0]);
  icu_text skeleton = icu_to_text(call, argv[1]);
  UNumberRangeFormatter *format = icu.unumrf_openForSkeletonWithCollapseAndIdentityFallback(
      skeleton.data, skeleton.length, UNUM_RANGE_COLLAPSE_AUTO,
      UNUM_IDENTITY_FALLBACK_APPROXIMATELY, locale, NULL, &call->status);
  return icu_wrap(call, format, close_range_format);
}

/* `argv` holds a format and two numbers. The caller closes the result. */
static UFormattedNumberRange *format_pair(icu_call *call, JSValueConst *argv) {
  const UNumberRangeFormatter *format = icu_unwrap(call, argv[0], close_range_format);
  const char *start = icu_to_ascii(call, argv[1]);
  const char *end = icu_to_ascii(call, argv[2]);
  UFormattedNumberRange *result = icu.unumrf_openResult(&call->status);
  icu.unumrf_formatDecimalRange(format, start, (int32_t)strlen(start), end, (int32_t)strlen(end),
                                result, &call->status);
  return result;
}

static JSValue format_range(icu_call *call, JSValueConst *argv) {
  UFormattedNumberRange *result = format_pair(call, argv);
  JSValue fields = icu_formatted(call, icu.unumrf_resultAsValue(result, &call->status), true);
  icu.unumrf_closeResult(result);
  return fields;
}

static JSValue currency_digits(icu_call *call, JSValueConst *argv) {
  icu_text code = icu_to_text(call, argv[0]);
  if (code.length != 3)
    return JS_UNDEFINED;
  const UChar name[] = {code.data[0], code.data[1], code.data[2], 0};
  return JS_NewInt32(call->ctx, icu.ucurr_getDefaultFractionDigits(name, &call->status));
}

static JSValue currencies(icu_call *call, JSValueConst *argv) {
  return icu_list(call,
                  icu.ucurr_openISOCurrencies(UCURR_COMMON | UCURR_NON_DEPRECATED, &call->status));
}

static JSValue open_rules(icu_call *call, JSValueConst *argv) {
  const char *locale = icu_to_locale(call, argv[0]);
  UPluralType type = JS_ToBool(call->ctx, argv[1]) ? UPLURAL_TYPE_ORDINAL : UPLURAL_TYPE_CARDINAL;
  return icu_wrap(call, icu.uplrules_openForType(locale, type, &call->status), close_rules);
}

static JSValue plural_categories(icu_call *call, JSValueConst *argv) {
  const UPluralRules *rules = icu_unwrap(call, argv[0], close_rules);
  return icu_list(call, icu.uplrules_getKeywords(rules, &call->status));
}

static JSValue select_plural(icu_call *call, JSValueConst *argv) {
  const UPluralRules *rules = icu_unwrap(call, argv[0], close_rules);
  UFormattedNumber *number = format_value(call, argv[1], argv[2]);
  int32_t length =
      icu.uplrules_selectFormatted(rules, number, call->output, call->capacity, &call->status);
  icu.unumf_closeResult(number);
  return icu_string(call, call->output, length);
}

static JSValue select_plural_range(icu_call *call, JSValueConst *argv) {
  const UPluralRules *rules = icu_unwrap(call, argv[0], close_rules);
  UFormattedNumberRange *range = format_pair(call, argv + 1);
  int32_t length =
      icu.uplrules_selectForRange(rules, range, call->output, call->capacity, &call->status);
  icu.unumrf_closeResult(range);
  return icu_string(call, call->output, length);
}

const icu_function icu_number_functions[] = {
    {"openNumberFormat", 2, open_format, 62, "Formatting a number"},
    {"formatNumber", 2, format_number, 62, "Formatting a number"},
    {"formatNumberFields", 2, format_fields, 64, "Formatting a number to parts"},
    {"openPlainNumberFormat", 2, open_plain_format, 0, NULL},
    {"setNumberAttribute", 3, set_attribute, 0, NULL},
    {"formatPlainNumber", 2, format_plain_number, 0, NULL},
    {"openNumberRangeFormat", 2, open_range_format, 68, "A range of numbers"},
    {"formatNumberRange", 3, format_range, 68, "A range of numbers"},
    {"currencyDigits", 1, currency_digits, 0, NULL},
    {"currencies", 0, currencies, 0, NULL},
    {"openPluralRules", 2, open_rules, 64, "Intl.PluralRules"},
    {"pluralCategories", 1, plural_categories, 64, "Intl.PluralRules"},
    {"selectPlural", 3, select_plural, 64, "Intl.PluralRules"},
    {"selectPluralRange", 4, select_plural_range, 68, "A range of numbers"},
    {0},
};
