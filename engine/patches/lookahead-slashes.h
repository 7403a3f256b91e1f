typedef struct {
  int previous;                 // the last result of token_as_slash_sees_it
  bool precedes_statement[256]; // for each open bracket: a statement starts after it closes
} slash_context;

struct JSParseState;
// Corrects `guess`, the kind of the current token, to one that is_regexp_allowed judges rightly.
// `level` counts the brackets that are open after the token.
static int token_as_slash_sees_it(struct JSParseState *s, slash_context *context, int guess,
                                  size_t level);
