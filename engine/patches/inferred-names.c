static bool is_word(const uint8_t *start, const uint8_t *end, const char *word) {
  return (size_t)(end - start) == strlen(word) && memcmp(start, word, end - start) == 0;
}

static void infer_function_name(JSParseState *s, const uint8_t *target, const uint8_t *end) {
  JSFunctionDef *parent = s->cur_func;
  char name[192], buffer[ATOM_GET_STR_BUF_SIZE];
  if (get_prev_opcode(parent) != OP_set_name || list_empty(&parent->child_list) ||
      end - target >= (ptrdiff_t)(sizeof name - sizeof buffer))
    return;
  int length = 0;
  for (const uint8_t *part = target, *dot; part < end; part = dot + 1) {
    for (dot = part; dot < end && *dot != '.'; dot++) {
      if (*dot < 0x80 && !lre_js_is_ident_next(*dot))
        return; // more than names and dots
    }
    if (part == target && is_word(part, dot, "this")) {
      // A capital marks a constructor.
      const char *owner = JS_AtomGetStr(s->ctx, buffer, sizeof buffer, parent->func_name);
      if (*owner >= 'A' && *owner <= 'Z')
        length = snprintf(name, sizeof name, "%s.", owner);
    } else if (!is_word(part, dot, "prototype")) {
      length += snprintf(name + length, sizeof name - length, "%.*s.", (int)(dot - part), part);
    }
  }
  assert(length < (int)sizeof name);
  JSFunctionDef *function = list_entry(parent->child_list.prev, JSFunctionDef, link);
  if (length > 0 && function->inferred_name == JS_ATOM_NULL)
    function->inferred_name = JS_NewAtomLen(s->ctx, name, length - 1);
}

static void name_initializer(JSContext *ctx, JSFunctionDef *function, bool is_static) {
  function->inferred_name =
      JS_NewAtom(ctx, is_static ? "<static_initializer>" : "<instance_members_initializer>");
}
