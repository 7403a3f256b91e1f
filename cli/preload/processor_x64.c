#include "processor.h"

#include <string.h>

enum {
  JUMP_BYTES = 14,
  FUNCTION_ALIGNMENT = 16,
  INT3 = 0xcc,
  NOP = 0x90,
  OPERAND_PREFIX = 0x66,
  CS_PREFIX = 0x2e
};

const size_t jump_reach_bytes = SIZE_MAX;

// The length of the filler instruction at `code`, or 0 if it is anything else.
static size_t filler_length(const uint8_t *code, size_t available) {
  static const struct {
    uint8_t length;
    uint8_t bytes[8];
  } fillers[] = {
      {1, {INT3}},
      {1, {NOP}},
      {3, {0x0f, 0x1f, 0x00}},
      {4, {0x0f, 0x1f, 0x40}},
      {5, {0x0f, 0x1f, 0x44}},
      {7, {0x0f, 0x1f, 0x80}},
      {8, {0x0f, 0x1f, 0x84}},
  };
  size_t prefixes = 0;
  while (prefixes < available && (code[prefixes] == OPERAND_PREFIX || code[prefixes] == CS_PREFIX))
    prefixes++;
  for (size_t i = 0; i < sizeof fillers / sizeof *fillers; i++) {
    size_t length = prefixes + fillers[i].length;
    if (length <= available && memcmp(code + prefixes, fillers[i].bytes, fillers[i].length) == 0)
      return length;
  }
  return 0;
}

// Steps over `instruction` if it is the next. It may hold no zero byte.
static bool skip(const uint8_t **code, const char *instruction) {
  bool is_next = strncmp((const char *)*code, instruction, strlen(instruction)) == 0;
  *code += is_next ? strlen(instruction) : 0;
  return is_next;
}

bool returns_constant(const uint8_t *function) {
  const uint8_t *code = function;
  skip(&code, "\xf3\x0f\x1e\xfa");                  // endbr64
  bool has_frame = skip(&code, "\x55");             // push %rbp
  bool has_set_frame = skip(&code, "\x48\x89\xe5"); // mov %rsp,%rbp
  if (!skip(&code, "\xb8"))                         // mov $number,%eax
    return false;
  code += sizeof(uint32_t);
  if (!has_set_frame) // GCC may do this after the move
    skip(&code, "\x48\x89\xe5");
  return has_frame == skip(&code, "\x5d") && skip(&code, "\xc3"); // pop %rbp; ret
}

size_t jump_length(const uint8_t *function) {
  return JUMP_BYTES;
}

bool jump_fits(const uint8_t *function, size_t size_bytes) {
  const uint8_t *end = function + size_bytes;
  // Filler past the next boundary could be the start of another function.
  const uint8_t *boundary = end + -(uintptr_t)end % FUNCTION_ALIGNMENT;
  while (end < function + JUMP_BYTES) {
    size_t length = filler_length(end, (size_t)(boundary - end));
    if (length == 0)
      return false;
    end += length;
  }
  return true;
}

void write_veneer(uint8_t *veneer, const void *destination) {
  // jmp *0(%rip), then the address: reaches anywhere and changes no register.
  static const uint8_t jump[] = {0xff, 0x25, 0, 0, 0, 0};
  memcpy(veneer, jump, sizeof jump);
  memcpy(veneer + sizeof jump, &destination, sizeof destination);
}

void write_jump(uint8_t *function, const void *destination) {
  write_veneer(function, destination);
}
