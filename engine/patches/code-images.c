static char *function_text(JSParseState *s, JSFunctionDef *function, const uint8_t *start) {
  function->borrows_source = s->lends_source;
  if (s->lends_source)
    return (char *)start;
  return js_strndup(s->ctx, (const char *)start, function->source_len);
}
