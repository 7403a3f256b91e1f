// Some of Node's functions are one instruction long, so a jump is a single branch.
#include <assert.h>
#include <string.h>

#include "processor.h"

static const uint32_t B = 0x14000000, B_OFFSET = 0x03ffffff; // counts instructions, with a sign
static const uint32_t MOVZ = 0x52800000, MOVZ_OPERANDS = 0x801fffe0; // any number, to w0 or x0
static const uint32_t PUSH_FRAME = 0xa9bf7bfd;                       // stp x29, x30, [sp, #-16]!
static const uint32_t SET_FRAME = 0x910003fd;                        // mov x29, sp
static const uint32_t POP_FRAME = 0xa8c17bfd;                        // ldp x29, x30, [sp], #16
static const uint32_t LOAD_X16 = 0x58000050;                         // ldr x16, .+8
static const uint32_t BR_X16 = 0xd61f0200, RET = 0xd65f03c0, BTI_C = 0xd503245f;
// Pointer authentication signs the return address and checks it, with key A or key B.
static const uint32_t PACIASP = 0xd503233f, AUTIASP = 0xd50323bf, RETAA = 0xd65f0bff;
static const uint32_t PACIBSP = 0xd503237f, AUTIBSP = 0xd50323ff, RETAB = 0xd65f0fff;

const size_t jump_reach_bytes = 128 << 20;

static uint32_t instruction_at(const uint8_t *code) {
  uint32_t instruction;
  memcpy(&instruction, code, sizeof instruction);
  return instruction;
}

// Steps over `instruction` if it is the next.
static bool skip(const uint8_t **code, uint32_t instruction) {
  bool is_next = instruction_at(*code) == instruction;
  *code += is_next ? sizeof instruction : 0;
  return is_next;
}

// Where branch targets are checked (BTI), a call through a pointer must arrive at one of these.
static bool skip_landing_pad(const uint8_t **code) {
  return skip(code, BTI_C) || skip(code, PACIASP) || skip(code, PACIBSP);
}

bool returns_constant(const uint8_t *function) {
  // The move may come at any point among these.
  const uint32_t around[] = {BTI_C,     PACIASP,   PACIBSP, PUSH_FRAME,
                             SET_FRAME, POP_FRAME, AUTIASP, AUTIBSP};
  const uint8_t *code = function;
  for (size_t i = 0; i < sizeof around / sizeof *around; i++)
    skip(&code, around[i]);
  if ((instruction_at(code) & ~MOVZ_OPERANDS) != MOVZ)
    return false;
  code += sizeof MOVZ;
  for (size_t i = 0; i < sizeof around / sizeof *around; i++)
    skip(&code, around[i]);
  return skip(&code, RET) || skip(&code, RETAA) || skip(&code, RETAB);
}

size_t jump_length(const uint8_t *function) {
  return skip_landing_pad(&function) ? sizeof BTI_C + sizeof B : sizeof B;
}

bool jump_fits(const uint8_t *function, size_t size_bytes) {
  return size_bytes >= jump_length(function);
}

// The processor does not see by itself that code has been written.
static void write_code(uint8_t *code, const void *bytes, size_t size) {
  memcpy(code, bytes, size);
  __builtin___clear_cache((char *)code, (char *)code + size);
}

void write_jump(uint8_t *function, const void *destination) {
  uint8_t *branch = function + jump_length(function) - sizeof B;
  // A pad that signs cannot stay, since our function returns to that address unchecked.
  if (branch != function)
    write_code(function, &BTI_C, sizeof BTI_C);
  uintptr_t offset = (uintptr_t)destination - (uintptr_t)branch;
  assert(offset % sizeof B == 0 && offset + jump_reach_bytes < 2 * jump_reach_bytes);
  write_code(branch, &(uint32_t){B | (offset / sizeof B & B_OFFSET)}, sizeof B);
}

// The calling convention leaves x16 to veneers, and a landing pad accepts a jump through it.
void write_veneer(uint8_t *veneer, const void *destination) {
  struct {
    uint32_t load, jump;
    const void *address;
  } code = {LOAD_X16, BR_X16, destination};
  static_assert(sizeof code == VENEER_BYTES, "veneers lie side by side");
  write_code(veneer, &code, sizeof code);
}
