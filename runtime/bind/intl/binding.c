/* Requiring this binding is what loads ICU. */
#include <assert.h>

#include "bind/intl/call.h"

static const icu_function *const tables[] = {
    icu_date_functions,   icu_locale_functions, icu_number_functions,
    icu_phrase_functions, icu_text_functions,
};

enum {
  TABLE_LIMIT = 32
};

static JSValue dispatch(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int id) {
  return icu_run(ctx, &tables[id / TABLE_LIMIT][id % TABLE_LIMIT], argv);
}

int rt_bind_intl(JSContext *ctx, JSValue exports) {
  if (icu_load(ctx) < 0)
    return -1;
  for (int table = 0; table < RT_COUNT(tables); table++) {
    for (int i = 0; tables[table][i].name != NULL; i++) {
      assert(i < TABLE_LIMIT);
      const icu_function *entry = &tables[table][i];
      JSValue function = JS_NewCFunctionMagic(ctx, dispatch, entry->name, entry->length,
                                              JS_CFUNC_generic_magic, table * TABLE_LIMIT + i);
      if (rt_set(ctx, exports, entry->name, function) != 0)
        return -1;
    }
  }
  bool failed = rt_set(ctx, exports, "version", JS_NewInt32(ctx, icu.version)) ||
                rt_set(ctx, exports, "minorVersion", JS_NewInt32(ctx, icu.minor_version));
  return failed ? -1 : 0;
}
