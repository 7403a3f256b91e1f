// All arithmetic is in doubles, since its rounding is what decides the last digit.

enum {
  RADIX_MAX_DIGITS = 1076 // on either side of the point, in binary
};

// Stops once the digits tell `number` from its neighbours. Returns their count, and adds to
// `*whole` if rounding carries that far.
static int fraction_digits(double number, int radix, uint8_t *digits, double *whole) {
  double rest = number - *whole;
  double tolerance = fmax((nextafter(number, INFINITY) - number) / 2, 0x1p-1074);
  int count = 0;
  while (rest >= tolerance) {
    assert(count < RADIX_MAX_DIGITS);
    tolerance *= radix;
    double digit;
    rest = modf(rest * radix, &digit);
    digits[count++] = (uint8_t)digit;
    bool is_nearer_next = rest > 0.5 || (rest == 0.5 && digits[count - 1] % 2 == 1);
    if (is_nearer_next && rest + tolerance > 1) {
      while (count > 0 && ++digits[count - 1] == radix)
        count--;
      *whole += count == 0;
      break;
    }
  }
  return count;
}

static JSValue number_in_radix(JSContext *ctx, double number, int radix) {
  static const char symbols[] = "0123456789abcdefghijklmnopqrstuvwxyz";
  uint8_t fraction[RADIX_MAX_DIGITS];
  double whole = floor(fabs(number));
  int count = fraction_digits(fabs(number), radix, fraction, &whole);

  char text[2 * RADIX_MAX_DIGITS], *start = text + RADIX_MAX_DIGITS, *end = start;
  do {
    // Digits beyond a double's precision are zeros.
    double digit = whole / radix >= 0x1p53 ? 0 : fmod(whole, radix);
    *--start = symbols[(int)digit];
    whole = (whole - digit) / radix;
  } while (whole > 0);
  if (number < 0)
    *--start = '-';
  if (count > 0)
    *end++ = '.';
  for (int i = 0; i < count; i++)
    *end++ = symbols[fraction[i]];
  return js_new_string8_len(ctx, start, (int)(end - start));
}
