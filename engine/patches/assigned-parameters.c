// Of a function that has been parsed as far as the end of its parameters.
static bool may_have_assigned(const JSFunctionDef *function) {
  if (function->has_eval_call || !list_empty((struct list_head *)&function->child_list))
    return true;
  const DynBuf *code = &function->byte_code;
  for (size_t at = 0; at < code->size; at += opcode_info[code->buf[at]].size) {
    if (code->buf[at] == OP_scope_make_ref || code->buf[at] == OP_scope_put_var)
      return true;
  }
  return false;
}

static void copy_parameters_back(JSParseState *s) {
  JSFunctionDef *function = s->cur_func;
  if (dbuf_error(&function->byte_code) || !may_have_assigned(function))
    return;
  for (int i = 0; i < function->arg_count; i++) {
    if (function->args[i].var_name == JS_ATOM_NULL)
      continue; // a pattern, whose names the engine copies
    emit_op(s, OP_scope_get_var);
    emit_atom(s, function->args[i].var_name);
    emit_u16(s, function->scope_level);
    emit_op(s, OP_put_arg);
    emit_u16(s, i);
  }
}
