static int to_typed_array_length(JSContext *ctx, uint64_t *length, JSValueConst value) {
  if (JS_ToIndex(ctx, length, value) == 0)
    return 0;
  // A number can only be out of range; converting another value may have thrown something else.
  if (JS_IsNumber(value))
    JS_ThrowRangeError(ctx, "Invalid typed array length: %s",
                       describe_value(ctx, value, PLAINLY).text);
  return -1;
}
