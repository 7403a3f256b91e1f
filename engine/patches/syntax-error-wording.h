struct JSParseState;
static const char *v8_syntax_wording(const char *format);
// Whether the engine's message says what it expected, where V8's says what it found.
static bool is_about_the_token(const char *format);
static int throw_unexpected_token(struct JSParseState *s);
static int throw_about_name(struct JSParseState *s, const char *format, JSAtom name);
static int throw_redeclared(struct JSParseState *s, JSAtom name);
static int expect_next_argument(struct JSParseState *s);
