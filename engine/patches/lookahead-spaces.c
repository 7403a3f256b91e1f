static bool skip_wide_spaces(const uint8_t **text) {
  bool has_line_terminator = false;
  while (**text >= 0x80) {
    const uint8_t *next;
    uint32_t character = utf8_decode(*text, &next);
    if (!lre_is_space(character))
      break;
    has_line_terminator |= character == CP_LS || character == CP_PS;
    *text = next;
  }
  return has_line_terminator;
}

static bool continues_identifier(const uint8_t *text) {
  const uint8_t *next;
  return lre_js_is_ident_next(*text < 0x80 ? *text : utf8_decode(text, &next));
}
