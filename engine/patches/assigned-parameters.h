struct JSParseState;
static void copy_parameters_back(struct JSParseState *s);
