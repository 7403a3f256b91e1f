/* The system's ICU, of whichever version. Its functions are called as `icu.ucol_open(...)`. */
#ifndef RT_BIND_INTL_LIBRARY_H
#define RT_BIND_INTL_LIBRARY_H

/* The version that ends each symbol's name is added at run time. */
#define U_DISABLE_RENAMING 1

#include <quickjs.h>
#include <unicode/ubrk.h>
#include <unicode/ucal.h>
#include <unicode/ucol.h>
#include <unicode/ucurr.h>
#include <unicode/udat.h>
#include <unicode/udateintervalformat.h>
#include <unicode/udatpg.h>
#include <unicode/uldnames.h>
#include <unicode/ulistformatter.h>
#include <unicode/uloc.h>
#include <unicode/unumberformatter.h>
#include <unicode/unumberrangeformatter.h>
#include <unicode/unumsys.h>
#include <unicode/upluralrules.h>
#include <unicode/ureldatefmt.h>
#include <unicode/ures.h>
#include <unicode/ustring.h>

/* clang-format off */
#define ICU_FUNCTIONS(X) \
  X(u_errorName) X(u_strToLower) X(u_strToUpper) \
  X(ubrk_close) X(ubrk_following) X(ubrk_getRuleStatus) X(ubrk_next) X(ubrk_open) X(ubrk_setText) \
  X(ucal_clone) X(ucal_close) X(ucal_get) X(ucal_getAttribute) X(ucal_getCanonicalTimeZoneID) \
  X(ucal_getDayOfWeekType) X(ucal_getKeywordValuesForLocale) X(ucal_getTZDataVersion) \
  X(ucal_open) X(ucal_openTimeZoneIDEnumeration) X(ucal_setGregorianChange) X(ucal_setMillis) \
  X(ucol_close) X(ucol_getAttribute) X(ucol_getKeywordValues) X(ucol_getKeywordValuesForLocale) \
  X(ucol_countAvailable) X(ucol_getAvailable) X(ucol_open) X(ucol_setAttribute) X(ucol_strcoll) \
  X(ucurr_getDefaultFractionDigits) X(ucurr_openISOCurrencies) \
  X(udat_close) X(udat_formatForFields) X(udat_getCalendar) X(udat_open) X(udat_setCalendar) \
  X(udat_toPattern) X(udatpg_close) X(udatpg_getBestPatternWithOptions) \
  X(udatpg_getFieldDisplayName) X(udatpg_getSkeleton) X(udatpg_open) \
  X(udtitvfmt_close) X(udtitvfmt_closeResult) X(udtitvfmt_formatCalendarToResult) \
  X(udtitvfmt_open) X(udtitvfmt_openResult) X(udtitvfmt_resultAsValue) \
  X(uenum_close) X(uenum_next) X(ufieldpositer_close) X(ufieldpositer_next) X(ufieldpositer_open) \
  X(ucfpos_close) X(ucfpos_getCategory) X(ucfpos_getField) X(ucfpos_getIndexes) X(ucfpos_open) \
  X(ufmtval_getString) X(ufmtval_nextPosition) \
  X(uldn_close) X(uldn_keyValueDisplayName) X(uldn_localeDisplayName) X(uldn_openForContext) \
  X(uldn_regionDisplayName) X(uldn_scriptDisplayName) \
  X(ulistfmt_close) X(ulistfmt_closeResult) X(ulistfmt_formatStringsToResult) \
  X(ulistfmt_openForType) X(ulistfmt_openResult) X(ulistfmt_resultAsValue) \
  X(uloc_addLikelySubtags) X(uloc_countAvailable) X(uloc_forLanguageTag) X(uloc_getAvailable) \
  X(uloc_getDefault) X(uloc_isRightToLeft) X(uloc_minimizeSubtags) X(uloc_toLanguageTag) \
  X(uloc_toLegacyType) X(uloc_toUnicodeLocaleType) \
  X(unum_close) X(unum_formatDecimal) X(unum_formatDouble) X(unum_open) X(unum_setAttribute) \
  X(unumf_close) X(unumf_closeResult) X(unumf_formatDecimal) X(unumf_formatDouble) \
  X(unumf_openForSkeletonAndLocale) X(unumf_openResult) X(unumf_resultAsValue) \
  X(unumf_resultToString) X(unumrf_close) X(unumrf_closeResult) X(unumrf_formatDecimalRange) \
  X(unumrf_openForSkeletonWithCollapseAndIdentityFallback) X(unumrf_openResult) \
  X(unumrf_resultAsValue) X(unumsys_close) X(unumsys_getName) X(unumsys_open) \
  X(uplrules_close) X(uplrules_getKeywords) X(uplrules_openForType) X(uplrules_selectForRange) \
  X(uplrules_selectFormatted) X(ureldatefmt_close) X(ureldatefmt_closeResult) \
  X(ureldatefmt_formatNumericToResult) X(ureldatefmt_formatToResult) X(ureldatefmt_open) \
  X(ureldatefmt_openResult) X(ureldatefmt_resultAsValue) \
  X(ures_close) X(ures_getByIndex) X(ures_getByKey) X(ures_getInt) X(ures_getKey) X(ures_getSize) \
  X(ures_getString) X(ures_getType) X(ures_openDirect)
/* clang-format on */

enum {
  ICU_OLDEST = 60
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define ICU_POINTER(name) __typeof__(name) *name;

/* Constant once loaded. A function that this version lacks is NULL. */
extern struct icu_library {
  int version, minor_version;
  ICU_FUNCTIONS(ICU_POINTER)
} icu;

/* Loads it if no thread has yet, or throws. */
int icu_load(JSContext *ctx);

#endif
