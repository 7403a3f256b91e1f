struct JSFunctionDef;
static bool is_imported(const struct JSFunctionDef *function, JSAtom name);
// The error's `importer` property, which is not enumerable, is that module's name.
static void throw_unresolved_import(JSContext *ctx, int result, const JSModuleDef *importer,
                                    JSModuleDef *exporter, JSAtom name);
