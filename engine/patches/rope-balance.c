static bool is_balanced(JSValueConst text) {
  if (JS_VALUE_GET_TAG(text) == JS_TAG_STRING)
    return true;
  const JSStringRope *rope = JS_VALUE_GET_STRING_ROPE(text);
  return rope->depth < ROPE_N_BUCKETS && rope->len >= rope_bucket_len[rope->depth];
}
