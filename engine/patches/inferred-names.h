struct JSParseState;
struct JSFunctionDef;
// If what was just compiled is a function with no name, names it after the text of its target.
static void infer_function_name(struct JSParseState *s, const uint8_t *target, const uint8_t *end);
static void name_initializer(JSContext *ctx, struct JSFunctionDef *function, bool is_static);
