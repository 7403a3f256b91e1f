enum {
  LEAST_RECURSIVE_LIMBS = 64,
  LEAF_DIGITS = 256
};

static bool exceeds(const js_limb_t *a, const js_limb_t *b, size_t count) {
  while (count > 1 && a[count - 1] == b[count - 1])
    count--;
  return a[count - 1] > b[count - 1];
}

// Finds `count` limbs of the quotient. `a` has count + b_count limbs, whose top b_count are less
// than `b`, and is left with the remainder.
static void divide_block(JSRuntime *rt, js_limb_t *quotient, size_t count, js_limb_t *a,
                         const js_limb_t *b, size_t b_count) {
  bool is_large = count >= LEAST_RECURSIVE_LIMBS && b_count >= LEAST_RECURSIVE_LIMBS;
  if (is_large && 2 * count > b_count) {
    size_t low = count / 2;
    divide_block(rt, quotient + low, count - low, a + low, b, b_count);
    divide_block(rt, quotient, low, a, b, b_count);
    return;
  }
  js_limb_t above = quotient[count]; // both ways write a zero there
  size_t a_count = count + b_count, dropped = b_count - count - 1;
  js_limb_t *scratch = is_large ? js_malloc_rt(rt, (a_count + 1) * sizeof *scratch) : NULL;
  if (scratch == NULL) {
    js_mp_divnorm(quotient, a, a_count, b, b_count);
  } else {
    // The leading limbs give an estimate that is right or slightly too large.
    memcpy(scratch, a + dropped, (a_count - dropped) * sizeof *scratch);
    divide_limbs(rt, quotient, scratch, a_count - dropped, b + dropped, b_count - dropped);
    multiply_limbs(rt, scratch, quotient, count + 1, b, b_count);
    while (scratch[a_count] != 0 || exceeds(scratch, a, a_count)) {
      subtract_limbs(quotient, &(js_limb_t){1}, 1);
      subtract_limbs(scratch, b, b_count);
    }
    subtract_limbs(a, scratch, a_count);
    js_free_rt(rt, scratch);
  }
  assert(quotient[count] == 0);
  quotient[count] = above;
}

// As js_mp_divnorm: the top bit of `b` is set, and `a` is left with the remainder.
static void divide_limbs(JSRuntime *rt, js_limb_t *quotient, js_limb_t *a, size_t a_count,
                         const js_limb_t *b, size_t b_count) {
  size_t count = a_count - b_count;
  if (count < LEAST_RECURSIVE_LIMBS || b_count < LEAST_RECURSIVE_LIMBS) {
    js_mp_divnorm(quotient, a, a_count, b, b_count);
    return;
  }
  js_mp_divnorm(quotient + count, a + count, b_count, b, b_count);
  divide_block(rt, quotient, count, a, b, b_count);
}

typedef struct {
  StringBuffer text;
  int radix;
  JSBigInt *powers[32]; // the radix to the power of LEAF_DIGITS << index
} digit_writer;

// Writes a number that is not negative, with leading zeros up to `width`, which may be negative.
static int write_digits(JSContext *ctx, digit_writer *writer, JSBigInt *number, int level,
                        int width) {
  while (level >= 0 && js_bigint_cmp(ctx, number, writer->powers[level]) < 0)
    level--;
  if (level < 0) {
    JSValue digits =
        upstream_js_bigint_to_string1(ctx, JS_MKPTR(JS_TAG_BIG_INT, number), writer->radix);
    if (JS_IsException(digits))
      return -1;
    string_buffer_fill(&writer->text, '0', max_int(width - (int)string_rope_get_len(digits), 0));
    return string_buffer_concat_value_free(&writer->text, digits);
  }
  JSBigInt *high = js_bigint_divrem(ctx, number, writer->powers[level], false);
  JSBigInt *whole = high ? js_bigint_mul(ctx, high, writer->powers[level]) : NULL;
  JSBigInt *low = whole ? js_bigint_add(ctx, number, whole, true) : NULL;
  js_free(ctx, whole);
  int low_width = LEAF_DIGITS << level;
  bool failed = low == NULL || write_digits(ctx, writer, high, level, width - low_width) ||
                write_digits(ctx, writer, low, level - 1, low_width);
  js_free(ctx, high);
  js_free(ctx, low);
  return failed ? -1 : 0;
}

// Returns the index of the last power, which has between a third and two thirds of `limb_count`; or
// -1.
static int make_powers(JSContext *ctx, digit_writer *writer, uint32_t limb_count) {
  JSBigIntBuf radix, exponent;
  JSBigInt **power = writer->powers;
  *power = js_bigint_pow(ctx, js_bigint_set_si(&radix, writer->radix),
                         js_bigint_set_si(&exponent, LEAF_DIGITS));
  for (; *power != NULL && 3 * (*power)->len < limb_count; power++)
    power[1] = js_bigint_mul(ctx, *power, *power);
  return *power == NULL ? -1 : power - writer->powers;
}

static JSValue js_bigint_to_string1(JSContext *ctx, JSValueConst value, int radix) {
  JSBigInt *number = JS_VALUE_GET_TAG(value) == JS_TAG_BIG_INT ? JS_VALUE_GET_PTR(value) : NULL;
  if (number == NULL || number->len < 4 * LEAST_RECURSIVE_LIMBS || (radix & (radix - 1)) == 0)
    return upstream_js_bigint_to_string1(ctx, value, radix);

  digit_writer writer = {.radix = radix};
  string_buffer_init(ctx, &writer.text, 0);
  JSBigInt *negated = NULL;
  if (js_bigint_sign(number)) {
    string_buffer_putc8(&writer.text, '-');
    number = negated = js_bigint_neg(ctx, number);
  }
  int level = number == NULL ? -1 : make_powers(ctx, &writer, number->len);
  bool failed = level < 0 || write_digits(ctx, &writer, number, level, 0);
  js_free(ctx, negated);
  for (size_t i = 0; i < countof(writer.powers); i++)
    js_free(ctx, writer.powers[i]);
  if (!failed)
    return string_buffer_end(&writer.text);
  string_buffer_free(&writer.text);
  return JS_EXCEPTION;
}
