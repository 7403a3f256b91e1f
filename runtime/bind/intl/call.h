/* One call from JavaScript into ICU.
 *
 * An ICU function does nothing once its status is a failure, and the helpers here follow suit. So a
 * function is written as a straight line, and whatever failed first is thrown when it returns. */
#ifndef RT_BIND_INTL_CALL_H
#define RT_BIND_INTL_CALL_H

#include "bind/intl/library.h"
#include "core/runtime.h"

typedef struct {
  JSContext *ctx;
  UErrorCode status;
  UChar *output; /* for ICU to write a string to */
  int32_t capacity;

  /* private */
  bool has_thrown;
  struct icu_block *blocks;
  size_t used;
  _Alignas(void *) char space[2048];
} icu_call;

typedef struct {
  const char *name; /* NULL ends a table */
  int length;
  JSValue (*run)(icu_call *call, JSValueConst *argv);
  int since;           /* the version of ICU that it needs, if not all have it */
  const char *feature; /* what a program misses before that version */
} icu_function;

extern const icu_function icu_date_functions[], icu_locale_functions[], icu_number_functions[],
    icu_phrase_functions[], icu_text_functions[];

JSValue icu_run(JSContext *ctx, const icu_function *function, JSValueConst *argv);

static inline bool icu_failed(const icu_call *call) {
  return U_FAILURE(call->status);
}

/* Fails the call with the exception that is pending. */
void icu_threw(icu_call *call);

/* Memory that lasts as long as the call. NULL on failure. */
void *icu_allocate(icu_call *call, size_t size);

/* Arguments last as long as the call too. One that cannot be read is empty, or zero. */
typedef struct {
  const UChar *data; /* not terminated */
  int32_t length;
} icu_text;
icu_text icu_to_text(icu_call *call, JSValueConst value);
const char *icu_to_ascii(icu_call *call, JSValueConst value);
/* From a BCP 47 tag to ICU's own form. */
const char *icu_to_locale(icu_call *call, JSValueConst tag);
int32_t icu_to_int(icu_call *call, JSValueConst value);
double icu_to_double(icu_call *call, JSValueConst value);

/* An object of ICU's, owned by a JavaScript value. The function that closes it is also its type. */
typedef void icu_closer(void *object);
#define ICU_CLOSER(name, function)                                                                 \
  static void name(void *object) {                                                                 \
    icu.function(object);                                                                          \
  }
/* TAKES `object`, even on failure. */
JSValue icu_wrap(icu_call *call, void *object, icu_closer *close);
void *icu_unwrap(icu_call *call, JSValueConst value, icu_closer *close);

/* Whether `output` was too short for `length` units, and has grown for another try. */
bool icu_retry(icu_call *call, int32_t length);
JSValue icu_string(icu_call *call, const UChar *units, int32_t length);
/* An array of its strings. TAKES `items`. */
JSValue icu_list(icu_call *call, UEnumeration *items);
/* TAKES `value`. */
void icu_set_index(icu_call *call, JSValueConst array, uint32_t index, JSValue value);

/* Formatted text with its fields is an array: the text, and then four numbers for each field. */
void icu_add_field(icu_call *call, JSValueConst array, uint32_t index, const int32_t field[4]);
/* Such an array, or just the text. */
JSValue icu_formatted(icu_call *call, const UFormattedValue *value, bool with_fields);

#endif
