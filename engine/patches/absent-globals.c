void engine_explain_absent_globals(JSRuntime *engine, const char *(*explain)(const char *name)) {
  engine->explain_absent_global = explain;
}

static bool throw_explained_absence(JSContext *ctx, JSAtom name) {
  if (ctx->rt->explain_absent_global == NULL)
    return false;
  char buffer[ATOM_GET_STR_BUF_SIZE];
  const char *text = JS_AtomGetStr(ctx, buffer, sizeof buffer, name);
  const char *explanation = ctx->rt->explain_absent_global(text);
  if (explanation != NULL)
    JS_ThrowReferenceError(ctx, "%s %s", text, explanation);
  return explanation != NULL;
}
