typedef struct {
  JSContext *ctx;
  JSValueConst comparator;
  JSValue *spare; // room for half of the values
  bool failed;
} halves_sorter;

static void sort_by_halves(halves_sorter *s, JSValue *values, uint32_t count) {
  if (count < 2 || s->failed)
    return;
  uint32_t half = count / 2;
  sort_by_halves(s, values, half);
  sort_by_halves(s, values + half, count - half);
  JSValue *left = memcpy(s->spare, values, half * sizeof *values), *left_end = left + half;
  JSValue *right = values + half, *right_end = values + count;
  while (left < left_end) {
    bool is_inverted =
        right < right_end && call_comparator(s->ctx, s->comparator, *left, *right, &s->failed) > 0;
    *values++ = is_inverted ? *right++ : *left++;
  }
}

static JSValue js_typed_array_sort(JSContext *ctx, JSValueConst this_val, int argc,
                                   JSValueConst *argv) {
  JSObject *array = get_typed_array(ctx, this_val);
  if (array == NULL)
    return JS_EXCEPTION;
  if (!JS_IsFunction(ctx, argv[0]) || typed_array_is_immutable(array) ||
      typed_array_is_oob(array) || array->u.array.count < 2)
    return upstream_js_typed_array_sort(ctx, this_val, argc, argv);

  uint32_t count = array->u.array.count;
  JSValue *values = js_malloc(ctx, ((size_t)count + count / 2) * sizeof *values);
  if (values == NULL)
    return JS_EXCEPTION;
  halves_sorter s = {ctx, argv[0], values + count, false};
  for (uint32_t i = 0; i < count; i++) {
    values[i] = JS_GetPropertyUint32(ctx, this_val, i);
    s.failed |= JS_IsException(values[i]);
  }
  sort_by_halves(&s, values, count);
  for (uint32_t i = 0; i < count; i++) {
    if (s.failed)
      JS_FreeValue(ctx, values[i]);
    else
      s.failed = JS_SetPropertyUint32(ctx, this_val, i, values[i]) < 0;
  }
  js_free(ctx, values);
  return s.failed ? JS_EXCEPTION : js_dup(this_val);
}
