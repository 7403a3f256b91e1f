static int match_and_remember(JSString *subject, uint8_t **captures, const uint8_t *program,
                              const uint8_t *units, int start, int length, int shift,
                              JSContext *ctx);
static void forget_last_match(JSContext *ctx);
