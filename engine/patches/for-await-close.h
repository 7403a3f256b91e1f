struct JSParseState;
// Returns the hidden variable that tells the loop's handler that next() is running, or -1.
static int emit_for_await_start(struct JSParseState *s, int label_next);
static void emit_set_flag(struct JSParseState *s, int variable, bool value);
