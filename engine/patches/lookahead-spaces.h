// Returns whether it passed a line terminator.
static bool skip_wide_spaces(const uint8_t **text);
static bool continues_identifier(const uint8_t *text);
