// The room belongs to a buffer: a string that programs see only through slices. Its length is how
// much of it is in use, and only the slice that ends there may be extended.

enum {
  LEAST_BUFFERED_LENGTH = 4096
};
static const uint32_t BUFFER_MARK = UINT32_MAX; // in hash_next

static JSString *first_leaf(JSValueConst text) {
  while (JS_VALUE_GET_TAG(text) == JS_TAG_STRING_ROPE)
    text = JS_VALUE_GET_STRING_ROPE(text)->left;
  return JS_VALUE_GET_STRING(text);
}

// Returns the buffer that holds just `head`, if the rest of the rope fits in it.
static JSString *buffer_with_room(JSContext *ctx, JSString *head, const JSStringRope *rope) {
  if (head->kind != JS_STRING_KIND_SLICE || head->is_wide_char != rope->is_wide_char)
    return NULL;
  JSString *buffer = ((JSStringSlice *)&head[1])->parent;
  if (buffer->atom_type != 0 || buffer->hash_next != BUFFER_MARK || buffer->len != head->len + 1)
    return NULL;
  size_t size = sizeof *buffer + (((size_t)rope->len + 1) << rope->is_wide_char);
  return size <= js_malloc_usable_size(ctx, buffer) ? buffer : NULL;
}

// Copies the leaves of `text`, which starts at `offset`, except those that end by `copied`.
static void copy_leaves(JSString *buffer, JSValueConst text, uint32_t offset, uint32_t copied) {
  if (offset + string_rope_get_len(text) <= copied)
    return;
  if (JS_VALUE_GET_TAG(text) == JS_TAG_STRING_ROPE) {
    const JSStringRope *rope = JS_VALUE_GET_STRING_ROPE(text);
    copy_leaves(buffer, rope->left, offset, copied);
    copy_leaves(buffer, rope->right, offset + string_rope_get_len(rope->left), copied);
    return;
  }
  JSString *leaf = JS_VALUE_GET_STRING(text);
  if (buffer->is_wide_char)
    copy_str16(str16(buffer) + offset, leaf, 0, leaf->len);
  else
    memcpy(str8(buffer) + offset, str8(leaf), leaf->len);
}

static JSValue js_linearize_string_rope(JSContext *ctx, JSValueConst text) {
  JSStringRope *rope = JS_VALUE_GET_STRING_ROPE(text);
  JSString *head = first_leaf(text);
  uint32_t added = rope->len - head->len, capacity = rope->len + rope->len / 2;
  if (head->len < LEAST_BUFFERED_LENGTH || added == 0 || added > head->len / 4 ||
      capacity > JS_STRING_LEN_MAX)
    return upstream_js_linearize_string_rope(ctx, text);

  JSString *buffer = buffer_with_room(ctx, head, rope);
  uint32_t copied = buffer != NULL ? head->len : 0;
  if (buffer != NULL)
    JS_REF_COUNT(buffer)++;
  else if ((buffer = js_alloc_string(ctx, capacity, rope->is_wide_char)) == NULL)
    return JS_EXCEPTION;
  buffer->hash_next = BUFFER_MARK;
  copy_leaves(buffer, text, 0, copied);
  // The extra unit makes the text a proper part of the buffer, and so a slice.
  buffer->len = rope->len + 1;
  JSValue flat = js_sub_string(ctx, buffer, 0, rope->len);
  js_free_string(ctx->rt, buffer);
  if (JS_IsException(flat))
    return flat;
  assert(JS_VALUE_GET_STRING(flat)->kind == JS_STRING_KIND_SLICE);
  set_value(ctx, &rope->left, js_dup(flat));
  set_value(ctx, &rope->right, js_empty_string(ctx->rt));
  return flat;
}
