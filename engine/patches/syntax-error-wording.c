static const char MISPLACED_AWAIT[] =
    "await is only valid in async functions and the top level bodies of modules";
static const char REDECLARED[] = "Identifier '%s' has already been declared";

// The second of a pair takes the arguments of the first, or fewer.
static const char *const syntax_wordings[][2] = {
    {"unexpected end of string", "Invalid or unexpected token"},
    {"unexpected end of comment", "Invalid or unexpected token"},
    {"unexpected character", "Invalid or unexpected token"},
    {"invalid number literal", "Invalid or unexpected token"},
    {"invalid first character of private name", "Invalid or unexpected token"},
    {"unexpected end of regexp", "Invalid regular expression: missing /"},
    {"unexpected line terminator in regexp", "Invalid regular expression: missing /"},
    {"unexpected 'await' keyword", MISPLACED_AWAIT},
    {"for await is only valid in asynchronous functions", "Unexpected reserved word"},
    {"import.meta only valid in module code", "Cannot use 'import.meta' outside a module"},
    {"redeclaration of '%s'", REDECLARED},
    {"duplicate exported name '%s'", "Duplicate export of '%s'"},
    {"exported variable '%s' does not exist", "Export '%s' is not defined in module"},
    {"undefined private field '%s'", "Private field '%s' must be declared in an enclosing class"},
    {"missing initializer for variable", "Missing initializer in const declaration"},
    {"invalid assignment left-hand side", "Invalid left-hand side in assignment"},
    {"invalid destructuring target", "Invalid destructuring assignment target"},
    {"break must be inside loop or switch", "Illegal break statement"},
    {"continue must be inside loop",
     "Illegal continue statement: no surrounding iteration statement"},
    {"return not in a function", "Illegal return statement"},
    {"line terminator not allowed after throw", "Illegal newline after throw"},
    {"expecting catch or finally", "Missing catch or finally after try"},
    {"expected '}' after template expression", "Missing } in template expression"},
    {"function name expected", "Function statements require a function name"},
    {"property constructor appears more than once", "A class may only have one constructor"},
    {"'super' is only valid in a method", "'super' keyword unexpected here"},
    {"super() is only valid in a derived class constructor", "'super' keyword unexpected here"},
    {"new.target only allowed within functions", "new.target expression is not allowed here"},
    {"invalid keyword: with", "Strict mode code may not include a with statement"},
    {"cannot delete a direct reference in strict mode",
     "Delete of an unqualified identifier in strict mode."},
    {"Octal literals are not allowed in strict mode",
     "Octal literals are not allowed in strict mode."},
    {"invalid lvalue in strict mode", "Unexpected eval or arguments in strict mode"},
    {"'%s' is a reserved identifier", "Unexpected strict mode reserved word"},
};

static const char *v8_syntax_wording(const char *format) {
  for (size_t i = 0; i < countof(syntax_wordings); i++) {
    if (strcmp(format, syntax_wordings[i][0]) == 0)
      return syntax_wordings[i][1];
  }
  return format;
}

static bool is_about_the_token(const char *format) {
  static const char *const formats[] = {
      "expecting '%c'",
      "unexpected token in expression: '%.*s'",
      "expecting field name",
      "invalid property name",
      "variable name expected",
      "missing formal parameter",
      "identifier expected",
      "from clause expected",
      "string expected",
      "invalid export syntax",
      "unsupported keyword: %s",
      "lexical declarations can't appear in single-statement context",
      "cannot mix ?? with && or ||",
      "expected 'of' or 'in' in for control expression",
  };
  for (size_t i = 0; i < countof(formats); i++) {
    if (strcmp(format, formats[i]) == 0)
      return true;
  }
  return false;
}

// Outside modules and async functions `await` is a name, so the fault shows at what follows it.
static bool follows_await(const JSParseState *s) {
  enum {
    LENGTH = sizeof "await" - 1
  };
  if (s->last_token != TOK_IDENT || s->last_ptr - s->buf_start < LENGTH)
    return false;
  const uint8_t *word = s->last_ptr - LENGTH;
  return memcmp(word, "await", LENGTH) == 0 &&
         (word == s->buf_start || !lre_js_is_ident_next(word[-1]));
}

static int throw_unexpected_token(JSParseState *s) {
  if (follows_await(s))
    return js_parse_error(s, MISPLACED_AWAIT);
  if (s->token.val == TOK_ENUM || s->token.val == TOK_AWAIT)
    return js_parse_error(s, "Unexpected reserved word");
  if (s->token.val >= TOK_IMPLEMENTS && s->token.val <= TOK_YIELD)
    return js_parse_error(s, "Unexpected strict mode reserved word");
  if (s->token.val == '@')
    return js_parse_error(s, "Invalid or unexpected token");
  return js_parse_expect(s, INT_MIN); // which no token is
}

static int throw_about_name(JSParseState *s, const char *format, JSAtom name) {
  char text[ATOM_GET_STR_BUF_SIZE];
  return js_parse_error(s, format, JS_AtomGetStr(s->ctx, text, sizeof text, name));
}

static int throw_redeclared(JSParseState *s, JSAtom name) {
  return throw_about_name(s, REDECLARED, name);
}

static int expect_next_argument(JSParseState *s) {
  return s->token.val == ',' ? next_token(s) : js_parse_error(s, "missing ) after argument list");
}
