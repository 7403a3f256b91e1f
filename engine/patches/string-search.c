// Up to this length, comparing at each position is bounded, and saves preparing a search.
enum {
  SHORT_NEEDLE_LENGTH = 8
};

// The needle's units have the width of the text's.
static int find_units(JSString *text, const void *needle, size_t needle_size, int from) {
  int shift = text->is_wide_char;
  const uint8_t *start = strv(text), *end = start + ((size_t)text->len << shift);
  for (const uint8_t *next = start + ((size_t)from << shift);; next++) {
    next = memmem(next, end - next, needle, needle_size);
    if (next == NULL)
      return -1;
    if (shift == 0 || (next - start) % 2 == 0)
      return (next - start) >> shift;
  }
}

static int string_indexof(JSString *text, JSString *needle, int from) {
  int length = needle->len;
  if (length <= SHORT_NEEDLE_LENGTH || length > (int)text->len - from)
    return upstream_string_indexof(text, needle, from);
  size_t size = (size_t)length << text->is_wide_char;
  if (needle->is_wide_char == text->is_wide_char)
    return find_units(text, strv(needle), size, from);

  void *converted = malloc(size);
  if (converted == NULL)
    return upstream_string_indexof(text, needle, from);
  bool can_occur = true;
  if (text->is_wide_char) {
    copy_str16(converted, needle, 0, length);
  } else {
    for (int i = 0; i < length; i++) {
      can_occur &= str16(needle)[i] <= 0xff;
      ((uint8_t *)converted)[i] = str16(needle)[i];
    }
  }
  int index = can_occur ? find_units(text, converted, size, from) : -1;
  free(converted);
  return index;
}
