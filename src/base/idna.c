#include "base/idna.h"

#include <uv.h>

#include "base/wtf8.h"

// The parameters of RFC 3492, section 5.
enum {
  BASE = 36,
  T_MIN = 1,
  T_MAX = 26,
  SKEW = 38,
  DAMP = 700,
  INITIAL_BIAS = 72,
  FIRST_NON_ASCII = 0x80,
};

// No character is encoded in less than a byte, so a longer label could not fit. The bound also
// keeps every delta below 2^21 * 2^8, so the arithmetic cannot overflow.
typedef struct {
  int32_t points[GY_DOMAIN_SIZE];
  int count;
} label;

// Counts what does not fit, so that overflow is checked once, at the end.
typedef struct {
  char *text;
  size_t length;
} writer;

static void put(writer *output, int character) {
  if (output->length < GY_DOMAIN_SIZE)
    output->text[output->length] = (char)character;
  output->length++;
}

static void put_digit(writer *output, int digit) {
  put(output, digit < 26 ? 'a' + digit : '0' + digit - 26);
}

// A variable-length integer: section 3.3.
static void put_delta(writer *output, int delta, int bias) {
  for (int position = BASE;; position += BASE) {
    int threshold = MIN(MAX(position - bias, T_MIN), T_MAX);
    if (delta < threshold)
      break;
    put_digit(output, threshold + (delta - threshold) % (BASE - threshold));
    delta = (delta - threshold) / (BASE - threshold);
  }
  put_digit(output, delta);
}

// Section 6.1.
static int next_bias(int delta, int inserted_count, bool is_first) {
  delta /= is_first ? DAMP : 2;
  delta += delta / inserted_count;
  int bias = 0;
  for (; delta > (BASE - T_MIN) * T_MAX / 2; delta /= BASE - T_MIN)
    bias += BASE;
  return bias + BASE * delta / (delta + SKEW);
}

static int32_t smallest_from(const label *name, int32_t floor) {
  int32_t smallest = INT32_MAX;
  for (int i = 0; i < name->count; i++) {
    if (name->points[i] >= floor)
      smallest = MIN(smallest, name->points[i]);
  }
  return smallest;
}

// Describes where to insert the other characters, in rising order, among the ASCII ones.
static void put_insertions(writer *output, const label *name, int ascii_count) {
  int bias = INITIAL_BIAS;
  int delta = 0;
  int inserted = ascii_count;
  for (int32_t point = FIRST_NON_ASCII; inserted < name->count; point++, delta++) {
    int32_t next = smallest_from(name, point);
    delta += (next - point) * (inserted + 1);
    point = next;
    for (int i = 0; i < name->count; i++) {
      delta += name->points[i] < point;
      if (name->points[i] != point)
        continue;
      put_delta(output, delta, bias);
      bias = next_bias(delta, inserted + 1, inserted == ascii_count);
      inserted++;
      delta = 0;
    }
  }
}

static void put_label(writer *output, const label *name) {
  bool is_ascii = smallest_from(name, FIRST_NON_ASCII) == INT32_MAX;
  for (const char *prefix = is_ascii ? "" : "xn--"; *prefix != '\0'; prefix++)
    put(output, *prefix);
  int ascii_count = 0;
  for (int i = 0; i < name->count; i++) {
    if (name->points[i] < FIRST_NON_ASCII) {
      put(output, name->points[i]);
      ascii_count++;
    }
  }
  if (!is_ascii && ascii_count > 0)
    put(output, '-');
  put_insertions(output, name, ascii_count);
}

// The full stop and its ideographic, full-width and half-width forms: RFC 3490, section 3.1.
static bool is_dot(int32_t point) {
  return point == '.' || point == 0x3002 || point == 0xFF0E || point == 0xFF61;
}

int gy_domain_to_ascii(const char *name, char ascii[GY_DOMAIN_SIZE]) {
  writer output = {ascii, 0};
  label current = {.count = 0};
  while (output.length < GY_DOMAIN_SIZE && current.count < GY_DOMAIN_SIZE) {
    int32_t point = gy_wtf8_next(&name);
    if (point < 0 || gy_is_surrogate(point))
      break;
    if (point != '\0' && !is_dot(point)) {
      current.points[current.count++] = point;
      continue;
    }
    put_label(&output, &current);
    current.count = 0;
    put(&output, point == '\0' ? '\0' : '.');
    if (point == '\0')
      return output.length > 1 && output.length <= GY_DOMAIN_SIZE ? 0 : UV_EINVAL;
  }
  return UV_EINVAL;
}
