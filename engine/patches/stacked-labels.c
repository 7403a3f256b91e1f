static __exception int emit_break(JSParseState *s, JSAtom name, int is_cont) {
  JSAtom last_of_stack = JS_ATOM_NULL;
  for (const BlockEnv *block = s->cur_func->top_break; block != NULL; block = block->prev) {
    if (!block->labels_a_label)
      last_of_stack = block->label_name;
    if (is_cont && name != JS_ATOM_NULL && block->label_name == name)
      return upstream_emit_break(s, last_of_stack, is_cont);
  }
  return upstream_emit_break(s, name, is_cont);
}
