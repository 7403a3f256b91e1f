// Letters, digits and punctuation of ASCII are left to the engine.
static bool needs_no_escape(JSString *text, uint32_t index);
