static bool is_module_top(const JSFunctionDef *function) {
  return function->is_eval && function->eval_type == JS_EVAL_TYPE_MODULE &&
         function->scope_level == function->body_scope;
}

static int define_module_resource(JSParseState *s, JSAtom name) {
  if (js_define_var(s, name, TOK_CONST) < 0)
    return -1;
  int index = add_scope_var(s->ctx, s->cur_func, JS_ATOM__using_dispose_, JS_VAR_USING);
  if (index < 0)
    return -1;
  s->cur_func->vars[index].is_lexical = true;
  s->cur_func->vars[index].is_const = true;
  return 0;
}
