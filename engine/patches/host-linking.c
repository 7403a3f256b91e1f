JSModuleDef *engine_compile_module(JSContext *ctx, const char *source, size_t length,
                                   const char *name) {
  JSValue module = JS_Eval(ctx, source, length, name,
                           JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY | EVAL_FLAG_HOST_LINKS);
  JS_FreeValue(ctx, module);
  return JS_IsException(module) ? NULL : JS_VALUE_GET_PTR(module);
}

int engine_module_request_count(const JSModuleDef *module) {
  return module->req_module_entries_count;
}

static bool is_reexported(const JSModuleDef *module, int request) {
  for (int i = 0; i < module->star_export_entries_count; i++) {
    if (module->star_export_entries[i].req_module_idx == request)
      return true;
  }
  for (int i = 0; i < module->export_entries_count; i++) {
    const JSExportEntry *entry = &module->export_entries[i];
    if (entry->export_type != JS_EXPORT_TYPE_LOCAL && entry->u.req_module_idx == request)
      return true;
  }
  return false;
}

static JSValue imported_names(JSContext *ctx, const JSModuleDef *module, int request) {
  JSValue names = is_reexported(module, request) ? JS_UNDEFINED : JS_NewArray(ctx);
  uint32_t count = 0;
  for (int i = 0; i < module->import_entries_count && JS_IsObject(names); i++) {
    const JSImportEntry *entry = &module->import_entries[i];
    if (entry->req_module_idx != request)
      continue;
    if (entry->import_name == JS_ATOM__star_)
      set_value(ctx, &names, JS_UNDEFINED);
    else if (JS_DefinePropertyValueUint32(
                 ctx, names, count++, JS_AtomToString(ctx, entry->import_name), JS_PROP_C_W_E) < 0)
      set_value(ctx, &names, JS_EXCEPTION);
  }
  if (count == 0 && JS_IsObject(names))
    set_value(ctx, &names, JS_UNDEFINED);
  return names;
}

JSValue engine_module_request(JSContext *ctx, const JSModuleDef *module, int index) {
  assert(index >= 0 && index < module->req_module_entries_count);
  const JSReqModuleEntry *request = &module->req_module_entries[index];
  JSValue names = imported_names(ctx, module, index);
  if (JS_IsException(names))
    return names;
  const char *keys[] = {"specifier", "attributes", "names"};
  JSValue values[] = {JS_AtomToString(ctx, request->module_name), js_dup(request->attributes),
                      names};
  return JS_NewObjectFromStr(ctx, countof(keys), keys, values);
}

void engine_module_answer(JSModuleDef *module, int index, JSModuleDef *dependency) {
  assert(index >= 0 && index < module->req_module_entries_count);
  module->req_module_entries[index].module = dependency;
}

JSValue engine_module_evaluate(JSContext *ctx, JSModuleDef *module) {
  return JS_EvalFunction(ctx, JS_NewModuleValue(ctx, module));
}

engine_module_status engine_module_get_status(const JSModuleDef *module) {
  switch (module->status) {
  case JS_MODULE_STATUS_LINKED: return ENGINE_MODULE_LINKED;
  case JS_MODULE_STATUS_EVALUATING: return ENGINE_MODULE_EVALUATING;
  case JS_MODULE_STATUS_EVALUATING_ASYNC: return ENGINE_MODULE_AWAITING;
  case JS_MODULE_STATUS_EVALUATED: return ENGINE_MODULE_EVALUATED;
  default: return ENGINE_MODULE_UNLINKED;
  }
}

bool engine_module_has_top_level_await(const JSModuleDef *module) {
  return module->has_tla;
}
