/* Which locales there are, and facts about them. */
#include <string.h>

#include "bind/intl/call.h"

static JSValue tag_of(icu_call *call, const char *id) {
  char tag[2 * ULOC_FULLNAME_CAPACITY] = "";
  icu.uloc_toLanguageTag(id, tag, sizeof tag - 1, false, &call->status);
  return JS_NewString(call->ctx, tag);
}

static JSValue default_locale(icu_call *call, JSValueConst *argv) {
  const char *id = icu.uloc_getDefault();
  bool is_unset = strcmp(id, "en_US_POSIX") == 0 || strcmp(id, "c") == 0;
  return tag_of(call, is_unset ? "en_US" : id);
}

static JSValue available_locales(icu_call *call, JSValueConst *argv) {
  bool collates = JS_ToBool(call->ctx, argv[0]);
  int32_t count = collates ? icu.ucol_countAvailable() : icu.uloc_countAvailable();
  JSValue list = JS_NewArray(call->ctx);
  for (int32_t i = 0; i < count && !icu_failed(call); i++) {
    const char *id = collates ? icu.ucol_getAvailable(i) : icu.uloc_getAvailable(i);
    icu_set_index(call, list, (uint32_t)i, JS_NewString(call->ctx, id));
  }
  return list;
}

static JSValue likely_subtags(icu_call *call, JSValueConst *argv) {
  char id[ULOC_FULLNAME_CAPACITY + 1] = "";
  (JS_ToBool(call->ctx, argv[1]) ? icu.uloc_addLikelySubtags : icu.uloc_minimizeSubtags)(
      icu_to_ascii(call, argv[0]), id, ULOC_FULLNAME_CAPACITY, &call->status);
  return tag_of(call, id);
}

static JSValue keyword_value(icu_call *call, JSValueConst *argv) {
  const char *key = icu_to_ascii(call, argv[0]);
  const char *value = icu_to_ascii(call, argv[1]);
  const char *type = (JS_ToBool(call->ctx, argv[2]) ? icu.uloc_toLegacyType
                                                    : icu.uloc_toUnicodeLocaleType)(key, value);
  return JS_NewString(call->ctx, type != NULL ? type : value);
}

static JSValue calendars(icu_call *call, JSValueConst *argv) {
  const char *locale = icu_to_locale(call, argv[0]);
  bool only_common = JS_ToBool(call->ctx, argv[1]);
  return icu_list(
      call, icu.ucal_getKeywordValuesForLocale("calendar", locale, only_common, &call->status));
}

static JSValue collations(icu_call *call, JSValueConst *argv) {
  if (JS_IsUndefined(argv[0]))
    return icu_list(call, icu.ucol_getKeywordValues("collation", &call->status));
  const char *locale = icu_to_locale(call, argv[0]);
  return icu_list(call,
                  icu.ucol_getKeywordValuesForLocale("collation", locale, false, &call->status));
}

static JSValue numbering_system(icu_call *call, JSValueConst *argv) {
  UNumberingSystem *system = icu.unumsys_open(icu_to_locale(call, argv[0]), &call->status);
  if (icu_failed(call))
    return JS_UNDEFINED;
  JSValue name = JS_NewString(call->ctx, icu.unumsys_getName(system));
  icu.unumsys_close(system);
  return name;
}

static JSValue is_right_to_left(icu_call *call, JSValueConst *argv) {
  return JS_NewBool(call->ctx, icu.uloc_isRightToLeft(icu_to_locale(call, argv[0])));
}

static JSValue week(icu_call *call, JSValueConst *argv) {
  const char *locale = icu_to_locale(call, argv[0]);
  UCalendar *calendar = icu.ucal_open(u"UTC", -1, locale, UCAL_GREGORIAN, &call->status);
  if (icu_failed(call))
    return JS_UNDEFINED;
  JSValue days = JS_NewArray(call->ctx);
  int32_t first = icu.ucal_getAttribute(calendar, UCAL_FIRST_DAY_OF_WEEK);
  icu_set_index(call, days, 0, JS_NewInt32(call->ctx, first));
  uint32_t count = 1;
  for (int day = UCAL_SUNDAY; day <= UCAL_SATURDAY; day++) {
    if (icu.ucal_getDayOfWeekType(calendar, (UCalendarDaysOfWeek)day, &call->status) !=
        UCAL_WEEKDAY)
      icu_set_index(call, days, count++, JS_NewInt32(call->ctx, day));
  }
  icu.ucal_close(calendar);
  return days;
}

static JSValue describe_resource(icu_call *call, const UResourceBundle *resource) {
  UResType type = icu.ures_getType(resource);
  if (type == URES_INT)
    return JS_NewInt32(call->ctx, icu.ures_getInt(resource, &call->status));
  if (type == URES_STRING) {
    int32_t length = 0;
    const UChar *units = icu.ures_getString(resource, &length, &call->status);
    return icu_string(call, units, length);
  }
  if (type != URES_TABLE)
    return JS_UNDEFINED;
  JSValue keys = JS_NewArray(call->ctx);
  UResourceBundle *item = NULL;
  for (int32_t i = 0; i < icu.ures_getSize(resource) && !icu_failed(call); i++) {
    item = icu.ures_getByIndex(resource, i, item, &call->status);
    if (!icu_failed(call))
      icu_set_index(call, keys, (uint32_t)i, JS_NewString(call->ctx, icu.ures_getKey(item)));
  }
  icu.ures_close(item);
  return keys;
}

static JSValue read_resource(icu_call *call, JSValueConst *argv) {
  const char *name = icu_to_ascii(call, argv[0]);
  const char *path = icu_to_ascii(call, argv[1]);
  UErrorCode status = call->status;
  UResourceBundle *resource = icu.ures_openDirect(NULL, name, &status);
  while (*path != '\0' && U_SUCCESS(status)) {
    char key[64] = "";
    size_t length = strcspn(path, "/");
    memcpy(key, path, length < sizeof key ? length : sizeof key - 1);
    path += length + (path[length] == '/');
    UResourceBundle *parent = resource;
    resource = icu.ures_getByKey(parent, key, NULL, &status);
    icu.ures_close(parent);
  }
  JSValue result = U_SUCCESS(status) ? describe_resource(call, resource) : JS_UNDEFINED;
  icu.ures_close(resource);
  return result;
}

const icu_function icu_locale_functions[] = {
    {"defaultLocale", 0, default_locale, 0, NULL},
    {"availableLocales", 1, available_locales, 0, NULL},
    {"likelySubtags", 2, likely_subtags, 0, NULL},
    {"keywordValue", 3, keyword_value, 0, NULL},
    {"calendars", 2, calendars, 0, NULL},
    {"collations", 1, collations, 0, NULL},
    {"numberingSystem", 1, numbering_system, 0, NULL},
    {"isRightToLeft", 1, is_right_to_left, 0, NULL},
    {"week", 1, week, 0, NULL},
    {"readResource", 2, read_resource, 0, NULL},
    {0},
};
