enum {
  EVAL_FLAG_LENDS_SOURCE = 1 << 25 // the text outlasts the functions, which need no copies of it
};

struct JSParseState;
struct JSFunctionDef;

static char *function_text(struct JSParseState *s, struct JSFunctionDef *function,
                           const uint8_t *start);
static int read_function_body(JSFunctionBytecode *code);
static void leave_image(JSRuntime *rt, JSFunctionBytecode *code);
