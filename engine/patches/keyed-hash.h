static uint32_t hash_bytes(const void *bytes, size_t count);
static uint32_t hash_text(JSString *text);
static inline uint32_t hash_word(uint64_t word);
