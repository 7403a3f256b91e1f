/* Dates, their patterns and their ranges, and time zones. */
#include "bind/intl/call.h"

ICU_CLOSER(close_generator, udatpg_close)
ICU_CLOSER(close_format, udat_close)
ICU_CLOSER(close_range_format, udtitvfmt_close)
ICU_CLOSER(close_calendar, ucal_close)

static JSValue open_generator(icu_call *call, JSValueConst *argv) {
  return icu_wrap(call, icu.udatpg_open(icu_to_locale(call, argv[0]), &call->status),
                  close_generator);
}

static JSValue best_pattern(icu_call *call, JSValueConst *argv) {
  UDateTimePatternGenerator *generator = icu_unwrap(call, argv[0], close_generator);
  icu_text skeleton = icu_to_text(call, argv[1]);
  int32_t length = icu.udatpg_getBestPatternWithOptions(
      generator, skeleton.data, skeleton.length, UDATPG_MATCH_HOUR_FIELD_LENGTH, call->output,
      call->capacity, &call->status);
  return icu_string(call, call->output, length);
}

static JSValue skeleton_of(icu_call *call, JSValueConst *argv) {
  icu_text pattern = icu_to_text(call, argv[0]);
  int32_t length = icu.udatpg_getSkeleton(NULL, pattern.data, pattern.length, call->output,
                                          call->capacity, &call->status);
  return icu_string(call, call->output, length);
}

static JSValue field_name(icu_call *call, JSValueConst *argv) {
  const UDateTimePatternGenerator *generator = icu_unwrap(call, argv[0], close_generator);
  UDateTimePatternField field = icu_to_int(call, argv[1]);
  UDateTimePGDisplayWidth width = icu_to_int(call, argv[2]);
  int32_t length = icu.udatpg_getFieldDisplayName(generator, field, width, call->output,
                                                  call->capacity, &call->status);
  return icu_string(call, call->output, length);
}

/* ICU's Gregorian calendar is Julian before 1582, and JavaScript's is not. */
static void make_proleptic(icu_call *call, UDateFormat *format, const char *locale, icu_text zone) {
  UCalendar *calendar =
      icu.ucal_open(zone.data, zone.length, locale, UCAL_GREGORIAN, &call->status);
  icu.ucal_setGregorianChange(calendar, -9007199254740992.0, &call->status);
  if (!icu_failed(call))
    icu.udat_setCalendar(format, calendar);
  icu.ucal_close(calendar);
}

static JSValue open_format(icu_call *call, JSValueConst *argv) {
  const char *locale = icu_to_locale(call, argv[0]);
  icu_text zone = icu_to_text(call, argv[1]);
  UDateFormatStyle date_style = icu_to_int(call, argv[2]);
  UDateFormatStyle time_style = icu_to_int(call, argv[3]);
  icu_text pattern = icu_to_text(call, argv[4]);
  UDateFormat *format = icu.udat_open(time_style, date_style, locale, zone.data, zone.length,
                                      pattern.data, pattern.length, &call->status);
  if (JS_ToBool(call->ctx, argv[5]))
    make_proleptic(call, format, locale, zone);
  return icu_wrap(call, format, close_format);
}

static JSValue pattern_of(icu_call *call, JSValueConst *argv) {
  const UDateFormat *format = icu_unwrap(call, argv[0], close_format);
  int32_t length = icu.udat_toPattern(format, false, call->output, call->capacity, &call->status);
  return icu_string(call, call->output, length);
}

static JSValue format_date(icu_call *call, JSValueConst *argv) {
  const UDateFormat *format = icu_unwrap(call, argv[0], close_format);
  double time = icu_to_double(call, argv[1]);
  UFieldPositionIterator *fields =
      JS_ToBool(call->ctx, argv[2]) ? icu.ufieldpositer_open(&call->status) : NULL;
  int32_t length;
  do {
    length =
        icu.udat_formatForFields(format, time, call->output, call->capacity, fields, &call->status);
  } while (icu_retry(call, length));
  JSValue text = icu_string(call, call->output, length);
  if (fields == NULL)
    return text;
  JSValue array = JS_NewArray(call->ctx);
  icu_set_index(call, array, 0, text);
  int32_t field[4] = {UFIELD_CATEGORY_DATE};
  for (uint32_t i = 0; (field[1] = icu.ufieldpositer_next(fields, &field[2], &field[3])) >= 0; i++)
    icu_add_field(call, array, i, field);
  icu.ufieldpositer_close(fields);
  return array;
}

static JSValue open_range_format(icu_call *call, JSValueConst *argv) {
  const char *locale = icu_to_locale(call, argv[0]);
  icu_text zone = icu_to_text(call, argv[1]);
  icu_text skeleton = icu_to_text(call, argv[2]);
  UDateIntervalFormat *format = icu.udtitvfmt_open(locale, skeleton.data, skeleton.length,
                                                   zone.data, zone.length, &call->status);
  return icu_wrap(call, format, close_range_format);
}

static JSValue format_range(icu_call *call, JSValueConst *argv) {
  const UDateIntervalFormat *format = icu_unwrap(call, argv[0], close_range_format);
  const UDateFormat *single = icu_unwrap(call, argv[1], close_format);
  if (icu_failed(call))
    return JS_UNDEFINED;
  UCalendar *ends[2];
  for (int i = 0; i < 2; i++) {
    ends[i] = icu.ucal_clone(icu.udat_getCalendar(single), &call->status);
    double time = icu_to_double(call, argv[2 + i]);
    if (!icu_failed(call))
      icu.ucal_setMillis(ends[i], time, &call->status);
  }
  UFormattedDateInterval *result = icu.udtitvfmt_openResult(&call->status);
  icu.udtitvfmt_formatCalendarToResult(format, ends[0], ends[1], result, &call->status);
  JSValue fields = icu_formatted(call, icu.udtitvfmt_resultAsValue(result, &call->status), true);
  icu.udtitvfmt_closeResult(result);
  icu.ucal_close(ends[0]);
  icu.ucal_close(ends[1]);
  return fields;
}

static JSValue zones(icu_call *call, JSValueConst *argv) {
  USystemTimeZoneType type = icu_to_int(call, argv[0]);
  const char *region = JS_IsUndefined(argv[1]) ? NULL : icu_to_ascii(call, argv[1]);
  return icu_list(call, icu.ucal_openTimeZoneIDEnumeration(type, region, NULL, &call->status));
}

static JSValue canonical_zone(icu_call *call, JSValueConst *argv) {
  icu_text name = icu_to_text(call, argv[0]);
  UBool is_known = false;
  UErrorCode status = call->status;
  int32_t length = icu.ucal_getCanonicalTimeZoneID(name.data, name.length, call->output,
                                                   call->capacity, &is_known, &status);
  return U_SUCCESS(status) && is_known ? icu_string(call, call->output, length) : JS_UNDEFINED;
}

static JSValue zone_data_version(icu_call *call, JSValueConst *argv) {
  const char *version = icu.ucal_getTZDataVersion(&call->status);
  return icu_failed(call) ? JS_UNDEFINED : JS_NewString(call->ctx, version);
}

static JSValue open_zone(icu_call *call, JSValueConst *argv) {
  icu_text name = icu_to_text(call, argv[0]);
  return icu_wrap(call, icu.ucal_open(name.data, name.length, "en", UCAL_GREGORIAN, &call->status),
                  close_calendar);
}

static JSValue zone_offset(icu_call *call, JSValueConst *argv) {
  UCalendar *calendar = icu_unwrap(call, argv[0], close_calendar);
  double time = icu_to_double(call, argv[1]);
  if (icu_failed(call))
    return JS_UNDEFINED;
  icu.ucal_setMillis(calendar, time, &call->status);
  int32_t offset_ms = icu.ucal_get(calendar, UCAL_ZONE_OFFSET, &call->status);
  offset_ms += icu.ucal_get(calendar, UCAL_DST_OFFSET, &call->status);
  return JS_NewInt32(call->ctx, offset_ms / 1000);
}

const icu_function icu_date_functions[] = {
    {"openPatternGenerator", 1, open_generator, 0, NULL},
    {"bestPattern", 2, best_pattern, 0, NULL},
    {"skeletonOf", 1, skeleton_of, 0, NULL},
    {"fieldName", 3, field_name, 61, "The name of a date's field"},
    {"openDateFormat", 6, open_format, 0, NULL},
    {"patternOf", 1, pattern_of, 0, NULL},
    {"formatDate", 3, format_date, 0, NULL},
    {"openDateRangeFormat", 3, open_range_format, 67, "A range of dates"},
    {"formatDateRange", 4, format_range, 67, "A range of dates"},
    {"zones", 2, zones, 0, NULL},
    {"canonicalZone", 1, canonical_zone, 0, NULL},
    {"zoneDataVersion", 0, zone_data_version, 0, NULL},
    {"openZone", 1, open_zone, 0, NULL},
    {"zoneOffset", 2, zone_offset, 0, NULL},
    {0},
};
