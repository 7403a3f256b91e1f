// A rope that has been flattened has all its text on the left. Any other string is returned as it
// is.
static JSValueConst flat_form(JSValueConst text) {
  if (JS_VALUE_GET_TAG(text) != JS_TAG_STRING_ROPE)
    return text;
  const JSStringRope *rope = JS_VALUE_GET_STRING_ROPE(text);
  return string_rope_get_len(rope->right) == 0 ? rope->left : text;
}
