// Scales by the largest, and adds the squares by Kahan's method.
static double scaled_norm(const double *numbers, int count) {
  double largest = 0;
  bool has_nan = false;
  for (int i = 0; i < count; i++) {
    largest = fmax(largest, fabs(numbers[i]));
    has_nan |= isnan(numbers[i]);
  }
  if (isinf(largest) || (largest == 0 && !has_nan))
    return largest;
  double sum = 0, excess = 0;
  for (int i = 0; i < count; i++) {
    double scaled = numbers[i] / largest;
    volatile double square = scaled * scaled; // rounded, not fused with the subtraction
    double term = square - excess, next = sum + term;
    excess = (next - sum) - term;
    sum = next;
  }
  return sqrt(sum) * largest;
}

static JSValue js_math_hypot(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv) {
  double few[4];
  double *numbers = argc <= (int)countof(few) ? few : js_malloc(ctx, argc * sizeof(double));
  if (numbers == NULL)
    return JS_EXCEPTION;
  int count = 0;
  while (count < argc && JS_ToFloat64(ctx, &numbers[count], argv[count]) == 0)
    count++;
  JSValue result = count == argc ? js_number(scaled_norm(numbers, count)) : JS_EXCEPTION;
  if (numbers != few)
    js_free(ctx, numbers);
  return result;
}
