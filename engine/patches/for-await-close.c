static void emit_set_flag(JSParseState *s, int variable, bool value) {
  emit_op(s, value ? OP_push_true : OP_push_false);
  emit_op(s, OP_put_loc);
  emit_u16(s, variable);
}

// Takes the stack "iterator, next, error". The error wins over any from closing.
static void emit_close_and_rethrow(JSParseState *s) {
  emit_op(s, OP_nip);
  emit_op(s, OP_swap);
  int label_closed = emit_goto(s, OP_catch, -1);
  emit_op(s, OP_dup2); // closing takes three slots, of which it uses the first
  emit_op(s, OP_undefined);
  emit_iterator_close(s, true, false);
  emit_op(s, OP_drop);
  emit_op(s, OP_undefined); // in the place of an error from closing
  emit_label(s, label_closed);
  emit_op(s, OP_drop);
  emit_op(s, OP_drop);
  emit_op(s, OP_throw);
}

static int emit_for_await_start(JSParseState *s, int label_next) {
  int in_next = add_var(s->ctx, s->cur_func, JS_ATOM__ret_);
  if (in_next < 0)
    return -1;
  emit_op(s, OP_for_await_of_start);
  emit_op(s, OP_drop); // the mark at which the interpreter would close the iterator itself
  int label_thrown = emit_goto(s, OP_catch, -1);
  emit_goto(s, OP_goto, label_next);

  emit_label(s, label_thrown);
  emit_op(s, OP_get_loc);
  emit_u16(s, in_next);
  int label_close = emit_goto(s, OP_if_false, -1);
  emit_op(s, OP_throw);
  emit_label(s, label_close);
  emit_close_and_rethrow(s);
  return in_next;
}
