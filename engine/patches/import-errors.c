static bool is_imported(const JSFunctionDef *function, JSAtom name) {
  const JSModuleDef *module = function->parent == NULL ? function->module : NULL;
  for (int i = 0; module != NULL && i < module->import_entries_count; i++) {
    if (function->closure_var[module->import_entries[i].var_idx].var_name == name)
      return true;
  }
  return false;
}

static void throw_unresolved_import(JSContext *ctx, int result, const JSModuleDef *importer,
                                    JSModuleDef *exporter, JSAtom name) {
  if (result != JS_RESOLVE_RES_NOT_FOUND && result != JS_RESOLVE_RES_AMBIGUOUS) {
    js_resolve_export_throw_error(ctx, result, exporter, name);
    return;
  }
  const JSReqModuleEntry *request = importer->req_module_entries;
  while (request->module != exporter)
    request++;
  assert(request < importer->req_module_entries + importer->req_module_entries_count);
  char specifier[256], text[1024];
  snprintf(text, sizeof text, "The requested module '%s' %s '%s'",
           JS_AtomGetStr(ctx, specifier, sizeof specifier, request->module_name),
           result == JS_RESOLVE_RES_NOT_FOUND ? "does not provide an export named"
                                              : "contains conflicting star exports for name",
           describe_key(ctx, name).text);
  JSValue error = JS_MakeError2(ctx, JS_SYNTAX_ERROR, true, text);
  if (JS_IsException(error))
    return;
  JS_DefinePropertyValueStr(ctx, error, "importer", JS_AtomToString(ctx, importer->module_name),
                            JS_PROP_CONFIGURABLE);
  JS_Throw(ctx, error);
}
