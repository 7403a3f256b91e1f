static bool is_before_condition(int token) {
  return token == TOK_IF || token == TOK_WHILE || token == TOK_FOR || token == TOK_WITH;
}

static bool is_before_block(int token) {
  return token == ')' || token == ';' || token == '{' || token == TOK_ELSE || token == TOK_FINALLY;
}

static int token_as_slash_sees_it(JSParseState *s, slash_context *context, int guess,
                                  size_t level) {
  int previous = context->previous;
  bool is_property = previous == '.' || previous == TOK_QUESTION_MARK_DOT;
  if (is_property && token_is_ident(s->token.val))
    return context->previous = TOK_IDENT;
  switch (s->token.val) {
  case '(': context->precedes_statement[level - 1] = is_before_condition(previous); break;
  case '{': context->precedes_statement[level - 1] = is_before_block(previous); break;
  case ')':
  case '}': guess = context->precedes_statement[level] ? ';' : guess; break;
  case TOK_TEMPLATE: guess = s->token.u.str.sep == '`' ? TOK_STRING : guess; break;
  case TOK_INC:
  case TOK_DEC: guess = is_regexp_allowed(previous) ? '+' : guess; break;
  case TOK_IDENT: // where an operand is due, `of` is a name
    if (token_is_pseudo_keyword(s, JS_ATOM_of) && is_regexp_allowed(previous))
      guess = TOK_IDENT;
    break;
  }
  return context->previous = guess;
}
