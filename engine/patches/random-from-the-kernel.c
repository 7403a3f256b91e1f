#include <sys/auxv.h>
#include <sys/random.h>

// Where getrandom is forbidden, or not ready, there are the bytes that every process starts with.
static uint64_t kernel_seed(uint64_t salt) {
  uint64_t seed;
  if (getrandom(&seed, sizeof seed, GRND_NONBLOCK) == sizeof seed)
    return seed;
  uint64_t halves[2];
  memcpy(halves, (const void *)getauxval(AT_RANDOM), sizeof halves); // NOLINT(*-int-to-ptr)
  // The C library's stack guard comes from them too, so neither half is given away.
  return xorshift64star(&halves[0]) ^ halves[1] ^ salt;
}

static JSValue js_math_random(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv) {
  if (!ctx->is_random_seeded) {
    uint64_t seed = kernel_seed(ctx->random_state);
    ctx->random_state = seed != 0 ? seed : 1; // the generator would stay at 0
    ctx->is_random_seeded = true;
  }
  return upstream_js_math_random(ctx, this_val, argc, argv);
}
