static int utf16_units_between(const uint8_t *start, const uint8_t *end) {
  int units = 0;
  for (; start < end; start++)
    units += ((*start & 0xc0) != 0x80) + (*start >= 0xf0);
  return units;
}

static int token_column(JSParseState *s) {
  column_count *count = &s->columns;
  const uint8_t *token = s->token.ptr;
  if (count->line_start != s->token.line_start)
    *count = (column_count){s->token.line_start, s->token.line_start, 0};
  // The parser goes back after it has looked ahead.
  count->units += utf16_units_between(count->end, token) - utf16_units_between(token, count->end);
  count->end = token;
  return count->units + 1;
}

static source_place token_place(const JSParseState *s) {
  return (source_place){s->token.line_num, s->token.col_num};
}

static source_place call_place(const JSParseState *s) {
  return s->last_token == TOK_IDENT ? (source_place){s->last_line_num, s->last_col_num}
                                    : token_place(s);
}

static void emit_place(JSParseState *s, source_place place) {
  emit_source_loc_at(s, place.line, place.column);
}
