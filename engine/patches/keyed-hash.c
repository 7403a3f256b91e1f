// Text is hashed with SipHash-1-3, and single words by multiplying with secret numbers.
#include <sys/auxv.h>

// Written once, before main(), so threads can share it.
static uint64_t hash_secret[5];

typedef struct {
  uint64_t a, b, c, d;
} sip_state;

#define ROTATED(word, bits) ((word) << (bits) | (word) >> (64 - (bits)))

static inline void sip_round(sip_state *s) {
  s->a += s->b;
  s->c += s->d;
  s->b = ROTATED(s->b, 13) ^ s->a;
  s->d = ROTATED(s->d, 16) ^ s->c;
  s->a = ROTATED(s->a, 32) + s->d;
  s->c += s->b;
  s->b = ROTATED(s->b, 17) ^ s->c;
  s->d = ROTATED(s->d, 21) ^ s->a;
  s->c = ROTATED(s->c, 32);
}

static inline sip_state sip_start(const uint64_t key[2]) {
  return (sip_state){key[0] ^ 0x736f6d6570736575, key[1] ^ 0x646f72616e646f6d,
                     key[0] ^ 0x6c7967656e657261, key[1] ^ 0x7465646279746573};
}

static inline void sip_absorb(sip_state *s, uint64_t word) {
  s->d ^= word;
  sip_round(s);
  s->a ^= word;
}

// `tail` holds the bytes that did not fill a word.
static inline uint64_t sip_finish(sip_state *s, uint64_t tail, uint64_t byte_count) {
  sip_absorb(s, tail | byte_count << 56);
  s->c ^= 0xff;
  for (int round = 0; round < 3; round++)
    sip_round(s);
  return s->a ^ s->b ^ s->c ^ s->d;
}

// The kernel gives every process 16 random bytes, which costs no system call and cannot fail. The C
// library guards the stack with them, so only values derived from them are used.
__attribute__((constructor)) static void choose_hash_secret(void) {
  uint64_t key[2];
  memcpy(key, (const void *)getauxval(AT_RANDOM), sizeof key); // NOLINT(performance-no-int-to-ptr)
  for (size_t i = 0; i < countof(hash_secret); i++) {
    sip_state state = sip_start(key);
    hash_secret[i] = sip_finish(&state, i, 1) | 1;
  }
}

static inline uint64_t folded_product(uint64_t left, uint64_t right) {
  __uint128_t product = (__uint128_t)left * right;
  return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint32_t hash_word(uint64_t word) {
  return folded_product(folded_product(word ^ hash_secret[2], hash_secret[3]), hash_secret[4]);
}

static uint32_t hash_bytes(const void *bytes, size_t count) {
  sip_state state = sip_start(hash_secret);
  const uint8_t *next = bytes;
  for (size_t words = count / 8; words > 0; words--, next += 8)
    sip_absorb(&state, get_u64(next));
  uint64_t tail = 0;
  for (size_t i = 0; i < count % 8; i++)
    tail |= (uint64_t)next[i] << 8 * i;
  return sip_finish(&state, tail, count) & JS_ATOM_HASH_MASK;
}

// Equal strings must hash alike however they are stored. So a string counts as one byte a unit if
// all its units fit in a byte, and as two otherwise.
static uint32_t hash_unit_by_unit(JSValueConst text) {
  uint32_t length = string_rope_get_len(text);
  int unit_bytes = 1;
  for (uint32_t i = 0; i < length && unit_bytes == 1; i++)
    unit_bytes = string_rope_get(text, i) > 0xff ? 2 : 1;
  if (unit_bytes == 2 && JS_VALUE_GET_TAG(text) == JS_TAG_STRING)
    return hash_bytes(str16(JS_VALUE_GET_STRING(text)), 2 * (size_t)length);

  sip_state state = sip_start(hash_secret);
  uint64_t word = 0, byte_count = 0;
  for (uint32_t i = 0; i < length; i++) {
    word |= (uint64_t)string_rope_get(text, i) << byte_count % 8 * 8;
    byte_count += unit_bytes;
    if (byte_count % 8 == 0) {
      sip_absorb(&state, word);
      word = 0;
    }
  }
  return sip_finish(&state, word, byte_count) & JS_ATOM_HASH_MASK;
}

// A string that is not an atom has no other use for `hash` and `hash_next`. They keep its hash, and
// one more than the length at which that was taken, since the engine may append in place.
static uint32_t hash_text(JSString *text) {
  bool is_plain = text->atom_type == 0;
  if (is_plain ? text->hash_next == text->len + 1U : text->atom_type != JS_ATOM_TYPE_SYMBOL)
    return text->hash;
  uint32_t hash = text->is_wide_char ? hash_unit_by_unit(JS_MKPTR(JS_TAG_STRING, text))
                                     : hash_bytes(str8(text), text->len);
  if (is_plain) {
    text->hash = hash;
    text->hash_next = text->len + 1U;
  }
  return hash;
}

// A rope that has a second owner keeps its flat form, and with that its hash.
static uint32_t hash_rope(JSContext *ctx, JSValueConst rope) {
  JSValue owner = js_dup(rope), flat = js_linearize_string_rope(ctx, owner);
  JS_FreeValue(ctx, owner);
  if (JS_IsException(flat)) {
    JS_FreeValue(ctx, JS_GetException(ctx));
    return hash_unit_by_unit(rope);
  }
  uint32_t hash = hash_text(JS_VALUE_GET_STRING(flat));
  JS_FreeValue(ctx, flat);
  return hash;
}

static uint32_t hash_number(double number) {
  return hash_word(isnan(number) ? 1 : float64_as_uint64(number));
}

static uint32_t map_hash_key(JSContext *ctx, JSValueConst key) {
  switch (JS_VALUE_GET_NORM_TAG(key)) {
  case JS_TAG_STRING: return hash_text(JS_VALUE_GET_STRING(key));
  case JS_TAG_STRING_ROPE: return hash_rope(ctx, key);
  case JS_TAG_OBJECT:
  case JS_TAG_SYMBOL: return hash_word((uintptr_t)JS_VALUE_GET_PTR(key));
  case JS_TAG_INT: return hash_number(JS_VALUE_GET_INT(key));
  case JS_TAG_FLOAT64: return hash_number(JS_VALUE_GET_FLOAT64(key));
  case JS_TAG_SHORT_BIG_INT: return hash_word(JS_VALUE_GET_SHORT_BIG_INT(key));
  case JS_TAG_BIG_INT: {
    const JSBigInt *number = JS_VALUE_GET_PTR(key);
    return hash_bytes(number->tab, number->len * sizeof *number->tab);
  }
  default: return upstream_map_hash_key(ctx, key);
  }
}
