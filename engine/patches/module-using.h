struct JSFunctionDef;
struct JSParseState;
static bool is_module_top(const struct JSFunctionDef *function);
static int define_module_resource(struct JSParseState *s, JSAtom name);
