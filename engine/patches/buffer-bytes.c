// Bytes are counted before they are allocated, so that the host's allocator knows what they are.

size_t engine_buffer_bytes(JSRuntime *engine) {
  return engine->buffer_bytes;
}

void *engine_resize_buffer_bytes(JSRuntime *engine, void *data, size_t size) {
  engine->buffer_bytes += size;
  void *moved = js_realloc_rt(engine, data, size);
  engine->buffer_bytes -= size;
  return moved;
}

static JSValue js_array_buffer_constructor3(JSContext *ctx, JSValueConst new_target, uint64_t len,
                                            uint64_t *max_len, JSClassID class_id, uint8_t *buf,
                                            JSReallocArrayBufferDataFunc *realloc_func,
                                            void *opaque, bool alloc_flag) {
  ctx->rt->buffer_bytes += len;
  JSValue buffer = upstream_js_array_buffer_constructor3(ctx, new_target, len, max_len, class_id,
                                                         buf, realloc_func, opaque, alloc_flag);
  if (JS_IsException(buffer))
    ctx->rt->buffer_bytes -= len;
  return buffer;
}
