enum {
  LEAST_SPLIT_LIMBS = 32
};

// The sum must fit in `total`.
static void add_limbs(js_limb_t *total, const js_limb_t *term, size_t count) {
  for (bool carry = js_mp_add(total, total, term, count, 0); carry; count++)
    carry = ++total[count] == 0;
}

// The difference must not be negative.
static void subtract_limbs(js_limb_t *total, const js_limb_t *term, size_t count) {
  for (bool borrow = js_mp_sub(total, total, term, count, 0); borrow; count++)
    borrow = total[count]-- == 0;
}

// Writes half + 1 limbs.
static void add_halves(js_limb_t *sum, const js_limb_t *number, size_t count, size_t half) {
  memcpy(sum, number, half * sizeof *sum);
  sum[half] = 0;
  add_limbs(sum, number + half, count - half);
}

// Writes a_count + b_count limbs. Without memory for the parts, it multiplies the long way.
static void multiply_limbs(JSRuntime *rt, js_limb_t *product, const js_limb_t *a, size_t a_count,
                           const js_limb_t *b, size_t b_count) {
  if (a_count < b_count) {
    multiply_limbs(rt, product, b, b_count, a, a_count);
    return;
  }
  size_t half = (a_count + 1) / 2, count = a_count + b_count, sum_count = half + 1;
  js_limb_t *middle =
      b_count < LEAST_SPLIT_LIMBS ? NULL : js_malloc_rt(rt, 4 * sum_count * sizeof *middle);
  if (middle == NULL) {
    js_mp_mul_basecase(product, a, a_count, b, b_count);
    return;
  }
  if (b_count <= half) {
    multiply_limbs(rt, product, a, half, b, b_count);
    memset(product + half + b_count, 0, (a_count - half) * sizeof *product);
    multiply_limbs(rt, middle, a + half, a_count - half, b, b_count);
    add_limbs(product + half, middle, count - half);
  } else {
    js_limb_t *a_sum = middle + 2 * sum_count, *b_sum = a_sum + sum_count;
    multiply_limbs(rt, product, a, half, b, half);
    multiply_limbs(rt, product + 2 * half, a + half, a_count - half, b + half, b_count - half);
    add_halves(a_sum, a, a_count, half);
    add_halves(b_sum, b, b_count, half);
    multiply_limbs(rt, middle, a_sum, sum_count, b_sum, sum_count);
    subtract_limbs(middle, product, 2 * half);
    subtract_limbs(middle, product + 2 * half, count - 2 * half);
    add_limbs(product + half, middle, min_int(2 * sum_count, count - half));
  }
  js_free_rt(rt, middle);
}
