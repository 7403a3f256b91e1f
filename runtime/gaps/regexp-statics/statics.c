/* RegExp.$1 and its kin. The linker routes the engine's matcher through here, which leaves
 * RegExp.prototype, and so the engine's fast paths, untouched. */
#include "core/runtime.h"
#include "gaps/gaps.h"
#include "gaps/layout.h"

int __real_lre_exec(uint8_t **captures, const uint8_t *program, const uint8_t *units, int start,
                    int length, int unit_type, void *ctx);
int __wrap_lre_exec(uint8_t **captures, const uint8_t *program, const uint8_t *units, int start,
                    int length, int unit_type, void *ctx);
int lre_get_capture_count(const uint8_t *program);

/* Groups 0 to 9 come first. */
enum {
  LAST_GROUP = 10,
  LEFT,
  RIGHT,
  INPUT
};

int rt_regexp_statics_frozen;

static JSValue subject;
static int group_count;
static const uint8_t *bounds[LAST_GROUP + 1][2];

int __wrap_lre_exec(uint8_t **captures, const uint8_t *program, const uint8_t *units, int start,
                    int length, int unit_type, void *ctx) {
  int result = __real_lre_exec(captures, program, units, start, length, unit_type, ctx);
  if (result != 1 || rt_regexp_statics_frozen > 0)
    return result;
  JSValue string = JS_MKPTR(JS_TAG_STRING, (void *)(units - offsetof(engine_string, units)));
  JS_DupValue(ctx, string);
  JS_FreeValue(ctx, subject);
  subject = string;
  group_count = lre_get_capture_count(program);
  for (int i = 0; i < group_count; i++) {
    memcpy(bounds[i < LAST_GROUP ? i : LAST_GROUP], &captures[2 * i], sizeof bounds[0]);
  }
  return result;
}

static JSValue get_part(JSContext *ctx, JSValueConst self, int part) {
  if (group_count == 0)
    return JS_NewString(ctx, "");
  if (part == INPUT)
    return JS_DupValue(ctx, subject);
  const engine_string *string = JS_VALUE_GET_PTR(subject);
  const uint8_t *from = NULL, *to = NULL;
  if (part == LEFT) {
    from = string->units;
    to = bounds[0][0];
  } else if (part == RIGHT) {
    from = bounds[0][1];
    to = string->units + ((size_t)string->length << string->wide);
  } else if (part == LAST_GROUP ? group_count > 1 : part < group_count) {
    int group = part < group_count ? part : group_count - 1;
    from = bounds[group][0];
    to = bounds[group][1];
  }
  if (from == NULL || to == NULL)
    return JS_NewString(ctx, "");
  return string->wide ? rt_string_from_utf16(ctx, from, (to - from) / 2)
                      : rt_string_from_latin1(ctx, from, to - from);
}

static JSValue ignore(JSContext *ctx, JSValueConst self, JSValueConst value, int part) {
  return JS_UNDEFINED;
}

#define PART(name, part) JS_CGETSET_MAGIC_DEF(name, get_part, ignore, part)

static const JSCFunctionListEntry statics[] = {
    PART("input", INPUT),
    PART("$_", INPUT),
    PART("lastMatch", 0),
    PART("$&", 0),
    PART("lastParen", LAST_GROUP),
    PART("$+", LAST_GROUP),
    PART("leftContext", LEFT),
    PART("$`", LEFT),
    PART("rightContext", RIGHT),
    PART("$'", RIGHT),
    PART("$1", 1),
    PART("$2", 2),
    PART("$3", 3),
    PART("$4", 4),
    PART("$5", 5),
    PART("$6", 6),
    PART("$7", 7),
    PART("$8", 8),
    PART("$9", 9),
};

int rt_add_regexp_statics(JSContext *ctx, JSValueConst global) {
  JSValue constructor = JS_GetPropertyStr(ctx, global, "RegExp");
  int status = RT_EXPORT(ctx, constructor, statics);
  JS_FreeValue(ctx, constructor);
  return status;
}
