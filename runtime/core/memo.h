/* Remembers a number for a few strings, by their identity. Programs pass the same literals again
 * and again, and this spares working through their text each time. */
#ifndef RT_CORE_MEMO_H
#define RT_CORE_MEMO_H

#include <quickjs.h>
#include <stdint.h>

enum {
  RT_MEMO_SLOTS = 61
};

typedef struct {
  JSValue strings[RT_MEMO_SLOTS]; /* owned, so that no other string can take their addresses */
  uint32_t numbers[RT_MEMO_SLOTS];
} rt_string_memo;

static inline size_t rt_memo_slot(JSValueConst string) {
  return (uintptr_t)JS_VALUE_GET_PTR(string) % RT_MEMO_SLOTS;
}

/* 0 if nothing is remembered. */
static inline uint32_t rt_recall(const rt_string_memo *memo, JSValueConst string) {
  size_t slot = rt_memo_slot(string);
  return JS_IsString(string) && JS_VALUE_GET_PTR(memo->strings[slot]) == JS_VALUE_GET_PTR(string)
             ? memo->numbers[slot]
             : 0;
}

/* Returns the number that is forgotten to make room, or 0. */
static inline uint32_t rt_memorize(JSContext *ctx, rt_string_memo *memo, JSValueConst string,
                                   uint32_t number) {
  size_t slot = rt_memo_slot(string);
  uint32_t forgotten = memo->numbers[slot];
  JS_FreeValue(ctx, memo->strings[slot]);
  memo->strings[slot] = JS_DupValue(ctx, string);
  memo->numbers[slot] = number;
  return forgotten;
}

#endif
