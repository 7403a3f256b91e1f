static int to_typed_array_length(JSContext *ctx, uint64_t *length, JSValueConst value);
