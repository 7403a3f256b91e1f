typedef struct {
  int line, column;
} source_place;

// How far a line has been counted. A minified line is megabytes long, so counting goes on from
// here.
typedef struct {
  const uint8_t *line_start, *end;
  int units; // of UTF-16
} column_count;

struct JSParseState;
static int token_column(struct JSParseState *s);
static source_place token_place(const struct JSParseState *s);
// For the call whose "(" is the current token.
static source_place call_place(const struct JSParseState *s);
static void emit_place(struct JSParseState *s, source_place place);
