#include "bind/intl/call.h"

#include <assert.h>
#include <string.h>

struct icu_block {
  struct icu_block *next;
  char data[];
};

JSValue icu_run(JSContext *ctx, const icu_function *function, JSValueConst *argv) {
  assert(icu.version >= ICU_OLDEST);
  if (icu.version < function->since) {
    return rt_throw(ctx, RT_ERROR, "ERR_NO_ICU", "%s needs ICU %d or later; this system has ICU %d",
                    function->feature, function->since, icu.version);
  }
  UChar output[256];
  icu_call call; /* Clearing its space would slow a sort. */
  memset(&call, 0, offsetof(icu_call, space));
  call.ctx = ctx;
  call.output = output;
  call.capacity = RT_COUNT(output);
  JSValue result = function->run(&call, argv);
  while (call.blocks != NULL) {
    struct icu_block *next = call.blocks->next;
    js_free(ctx, call.blocks);
    call.blocks = next;
  }
  if (!icu_failed(&call))
    return result;
  JS_FreeValue(ctx, result);
  if (call.has_thrown)
    return JS_EXCEPTION;
  return rt_throw(ctx, RT_RANGE_ERROR, NULL, "ICU %d failed in %s: %s", icu.version, function->name,
                  icu.u_errorName(call.status));
}

void icu_threw(icu_call *call) {
  call->has_thrown = true;
  call->status = U_INVALID_STATE_ERROR;
}

void *icu_allocate(icu_call *call, size_t size) {
  size = (size + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
  if (size <= sizeof call->space - call->used) {
    call->used += size;
    return call->space + call->used - size;
  }
  struct icu_block *block = js_malloc(call->ctx, sizeof *block + size);
  if (block == NULL) {
    icu_threw(call);
    return NULL;
  }
  block->next = call->blocks;
  call->blocks = block;
  return block->data;
}

icu_text icu_to_text(icu_call *call, JSValueConst value) {
  icu_text text = {u"", 0};
  if (icu_failed(call))
    return text;
  engine_units units;
  JSValue owner = rt_to_code_units(call->ctx, value, &units);
  if (JS_IsException(owner)) {
    icu_threw(call);
    return text;
  }
  UChar *copy = icu_allocate(call, units.count * sizeof *copy);
  if (copy != NULL) {
    if (units.wide) {
      memcpy(copy, units.data, units.count * sizeof *copy);
    } else {
      for (size_t i = 0; i < units.count; i++)
        copy[i] = ((const uint8_t *)units.data)[i];
    }
    text = (icu_text){copy, (int32_t)units.count};
  }
  JS_FreeValue(call->ctx, owner);
  return text;
}

const char *icu_to_ascii(icu_call *call, JSValueConst value) {
  icu_text text = icu_to_text(call, value);
  char *ascii = icu_allocate(call, (size_t)text.length + 1);
  if (ascii == NULL)
    return "";
  for (int32_t i = 0; i < text.length; i++)
    ascii[i] = (char)(text.data[i] < 0x80 ? text.data[i] : '?');
  ascii[text.length] = '\0';
  return ascii;
}

const char *icu_to_locale(icu_call *call, JSValueConst tag) {
  const char *ascii = icu_to_ascii(call, tag);
  char *id = icu_allocate(call, ULOC_FULLNAME_CAPACITY + 1);
  if (id == NULL)
    return "";
  memset(id, 0, ULOC_FULLNAME_CAPACITY + 1);
  icu.uloc_forLanguageTag(ascii, id, ULOC_FULLNAME_CAPACITY, NULL, &call->status);
  return id;
}

int32_t icu_to_int(icu_call *call, JSValueConst value) {
  int32_t result = 0;
  if (!icu_failed(call) && rt_to_int32(call->ctx, value, &result) < 0)
    icu_threw(call);
  return result;
}

double icu_to_double(icu_call *call, JSValueConst value) {
  double result = 0;
  if (!icu_failed(call) && rt_to_double(call->ctx, value, &result) < 0)
    icu_threw(call);
  return result;
}

typedef struct {
  void *object;
  icu_closer *close;
} wrapper;

static void finalize(JSRuntime *engine, void *self) {
  wrapper *wrapped = self;
  wrapped->close(wrapped->object);
}

static rt_class wrapper_class = {
    .name = "IcuObject", .size = sizeof(wrapper), .finalize = finalize};

JSValue icu_wrap(icu_call *call, void *object, icu_closer *close) {
  if (!icu_failed(call)) {
    assert(object != NULL);
    wrapper *self;
    JSValue value = rt_object_new(call->ctx, &wrapper_class, JS_UNDEFINED, &self);
    if (!JS_IsException(value)) {
      *self = (wrapper){object, close};
      return value;
    }
    icu_threw(call);
  }
  if (object != NULL)
    close(object);
  return JS_UNDEFINED;
}

void *icu_unwrap(icu_call *call, JSValueConst value, icu_closer *close) {
  const wrapper *self = rt_try_unwrap(value, &wrapper_class);
  if (self != NULL && self->close == close)
    return self->object;
  call->status = U_ILLEGAL_ARGUMENT_ERROR;
  return NULL;
}

bool icu_retry(icu_call *call, int32_t length) {
  if (call->status != U_BUFFER_OVERFLOW_ERROR || length <= call->capacity)
    return false;
  call->status = U_ZERO_ERROR;
  call->output = icu_allocate(call, (size_t)length * sizeof(UChar));
  call->capacity = length;
  return call->output != NULL;
}

JSValue icu_string(icu_call *call, const UChar *units, int32_t length) {
  return icu_failed(call) ? JS_UNDEFINED : rt_string_from_utf16(call->ctx, units, (size_t)length);
}

void icu_set_index(icu_call *call, JSValueConst array, uint32_t index, JSValue value) {
  if (rt_set_index(call->ctx, array, index, value) != 0)
    icu_threw(call);
}

JSValue icu_list(icu_call *call, UEnumeration *items) {
  JSValue list = JS_NewArray(call->ctx);
  const char *item;
  for (uint32_t i = 0; (item = icu.uenum_next(items, NULL, &call->status)) != NULL; i++)
    icu_set_index(call, list, i, JS_NewString(call->ctx, item));
  icu.uenum_close(items);
  return list;
}

void icu_add_field(icu_call *call, JSValueConst array, uint32_t index, const int32_t field[4]) {
  for (uint32_t i = 0; i < 4; i++)
    icu_set_index(call, array, 1 + 4 * index + i, JS_NewInt32(call->ctx, field[i]));
}

JSValue icu_formatted(icu_call *call, const UFormattedValue *value, bool with_fields) {
  if (icu_failed(call))
    return JS_UNDEFINED;
  int32_t length = 0;
  const UChar *units = icu.ufmtval_getString(value, &length, &call->status);
  JSValue text = icu_string(call, units, length);
  if (!with_fields)
    return text;
  JSValue array = JS_NewArray(call->ctx);
  icu_set_index(call, array, 0, text);
  UConstrainedFieldPosition *position = icu.ucfpos_open(&call->status);
  for (uint32_t i = 0; icu.ufmtval_nextPosition(value, position, &call->status); i++) {
    int32_t field[4] = {icu.ucfpos_getCategory(position, &call->status),
                        icu.ucfpos_getField(position, &call->status)};
    icu.ucfpos_getIndexes(position, &field[2], &field[3], &call->status);
    icu_add_field(call, array, i, field);
  }
  icu.ucfpos_close(position);
  return array;
}
