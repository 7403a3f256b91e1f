/* The commonest instructions, which take wabt ten times as long. One that would trap goes to it. */
#include "bind/wasm/wasm.h"

#define IMMEDIATE(index) wasm_word(next, (index) + 1)
#define SKIP(immediates) (next += sizeof(uint32_t) * ((immediates) + 1))

/* Writes a whole slot: a processor stalls when it loads more than was just stored. */
#define PUT(slot, number) ((slot).bits = (wasm_bits){(number), 0})

#define UNARY(name, field, expression)                                                             \
  case OP_##name: {                                                                                \
    __typeof__(top->field) a = top[-1].field;                                                      \
    PUT(top[-1], expression);                                                                      \
    SKIP(0);                                                                                       \
    continue;                                                                                      \
  }

#define BINARY_IF(name, type, field, condition, expression)                                        \
  case OP_##name: {                                                                                \
    type a = top[-2].field, b = top[-1].field;                                                     \
    if (!(condition))                                                                              \
      break;                                                                                       \
    PUT(top[-2], expression);                                                                      \
    top--;                                                                                         \
    SKIP(0);                                                                                       \
    continue;                                                                                      \
  }

#define BINARY(name, type, field, expression) BINARY_IF(name, type, field, true, expression)

#define INTEGERS(N)                                                                                \
  UNARY(I##N##Eqz, i##N, a == 0)                                                                   \
  BINARY(I##N##Add, uint##N##_t, i##N, a + b)                                                      \
  BINARY(I##N##Sub, uint##N##_t, i##N, a - b)                                                      \
  BINARY(I##N##Mul, uint##N##_t, i##N, (a * b))                                                    \
  BINARY(I##N##And, uint##N##_t, i##N, (a & b))                                                    \
  BINARY(I##N##Or, uint##N##_t, i##N, a | b)                                                       \
  BINARY(I##N##Xor, uint##N##_t, i##N, a ^ b)                                                      \
  BINARY(I##N##Shl, uint##N##_t, i##N, a << b % (N))                                               \
  BINARY(I##N##ShrU, uint##N##_t, i##N, a >> b % (N))                                              \
  BINARY(I##N##ShrS, uint##N##_t, i##N, (int##N##_t)a >> b % (N))                                  \
  BINARY(I##N##Rotl, uint##N##_t, i##N, a << b % (N) | a >> -b % (N))                              \
  BINARY(I##N##Rotr, uint##N##_t, i##N, a >> b % (N) | a << -b % (N))                              \
  BINARY_IF(I##N##DivU, uint##N##_t, i##N, b > 0, a / b)                                           \
  BINARY_IF(I##N##DivS, int##N##_t, i##N, b > 0, a / b)                                            \
  BINARY_IF(I##N##RemU, uint##N##_t, i##N, b > 0, a % b)                                           \
  BINARY_IF(I##N##RemS, int##N##_t, i##N, b > 0, a % b)                                            \
  BINARY(I##N##Eq, uint##N##_t, i##N, a == b)                                                      \
  BINARY(I##N##Ne, uint##N##_t, i##N, a != b)                                                      \
  ORDERS(I##N, U, uint##N##_t, i##N)                                                               \
  ORDERS(I##N, S, int##N##_t, i##N)

#define ORDERS(prefix, suffix, type, field)                                                        \
  BINARY(prefix##Lt##suffix, type, field, a < b)                                                   \
  BINARY(prefix##Le##suffix, type, field, a <= b)                                                  \
  BINARY(prefix##Gt##suffix, type, field, a > b)                                                   \
  BINARY(prefix##Ge##suffix, type, field, a >= b)

#define ACCESS(name, type, operands, action)                                                       \
  case OP_##name: {                                                                                \
    type number;                                                                                   \
    uint64_t address = (uint64_t)top[-(operands)].i32 + IMMEDIATE(1);                              \
    if (IMMEDIATE(0) != 0 || !wasm_fits(address, sizeof number, memory.length))                    \
      break;                                                                                       \
    action;                                                                                        \
    SKIP(2);                                                                                       \
    continue;                                                                                      \
  }

#define LOAD(name, type)                                                                           \
  ACCESS(name, type, 1,                                                                            \
         (memcpy(&number, memory.data + address, sizeof number), PUT(top[-1], number)))

#define STORE(name, type)                                                                          \
  ACCESS(name, type, 2,                                                                            \
         (number = top[-1].i64, memcpy(memory.data + address, &number, sizeof number), top -= 2))

static inline uint64_t bits_of(double number) {
  return (wasm_value){.f64 = number}.i64;
}

/* NOLINTBEGIN(bugprone-branch-clone, bugprone-signed-char-misuse, *NonNullParamChecker) */
void wasm_compute(wasm_machine *machine) {
  const wasm_instance *instance = machine->frame->function->instance;
  const uint8_t *code = instance->code->code, *next = machine->frame->next;
  wasm_value *top = machine->top;
  wabt_memory memory = instance->memory_count > 0 ? instance->memories[0]->bytes : (wabt_memory){0};
  for (;;) {
    switch (wasm_word(next, 0)) {
    case OP_LocalGet:
      top->bits = (top - IMMEDIATE(0))->bits;
      top++;
      SKIP(1);
      continue;
    case OP_LocalSet:
      (top - IMMEDIATE(0))->bits = top[-1].bits;
      top--;
      SKIP(1);
      continue;
    case OP_LocalTee:
      (top - IMMEDIATE(0))->bits = top[-1].bits;
      SKIP(1);
      continue;
    case OP_GlobalGet:
      (top++)->bits = instance->globals[IMMEDIATE(0)]->value.bits;
      SKIP(1);
      continue;
    case OP_GlobalSet:
      if (wasm_is_ref(instance->globals[IMMEDIATE(0)]->type))
        break;
      instance->globals[IMMEDIATE(0)]->value.bits = (--top)->bits;
      SKIP(1);
      continue;
    case OP_I32Const:
    case OP_F32Const:
      PUT(*top++, IMMEDIATE(0));
      SKIP(1);
      continue;
    case OP_I64Const:
    case OP_F64Const:
      PUT(*top++, IMMEDIATE(0) | (uint64_t)IMMEDIATE(1) << 32);
      SKIP(2);
      continue;
    case OP_Drop:
      top--;
      SKIP(0);
      continue;
    case OP_Select:
      top -= 2;
      top[-1].bits = top[top[1].i32 != 0 ? -1 : 0].bits;
      SKIP(0);
      continue;
    case OP_Br:
      next = code + IMMEDIATE(0);
      if (--machine->fuel > 0)
        continue;
      break;
    case OP_InterpBrUnless:
      next = (--top)->i32 == 0 ? code + IMMEDIATE(0) : next + 2 * sizeof(uint32_t);
      continue;
    case OP_BrTable: {
      size_t entry = (--top)->i32 < IMMEDIATE(0) ? top->i32 : IMMEDIATE(0);
      SKIP(1);
      next += entry * WABT_BRANCH_ENTRY_BYTES;
      continue;
    }
    case OP_InterpAlloca:
      memset(top, 0, IMMEDIATE(0) * sizeof *top);
      top += IMMEDIATE(0);
      SKIP(1);
      continue;
    case OP_InterpDropKeep:
      for (wasm_value *kept = top - IMMEDIATE(1); kept < top; kept++)
        (kept - IMMEDIATE(0))->bits = kept->bits;
      top -= IMMEDIATE(0);
      SKIP(2);
      continue;
    case OP_InterpCatchDrop:
      if (IMMEDIATE(0) > 0)
        break;
      SKIP(1);
      continue;
      /* clang-format off */
    INTEGERS(32)
    INTEGERS(64)
    UNARY(I32WrapI64, i32, a)
    UNARY(I64ExtendI32U, i32, a)
    UNARY(I64ExtendI32S, i32, (int32_t)a)
    UNARY(I32Extend8S, i32, (int8_t)a)
    UNARY(I32Extend16S, i32, (int16_t)a)
    UNARY(F64ConvertI32S, i32, bits_of((int32_t)a))
    BINARY(F64Add, double, f64, bits_of(a + b))
    BINARY(F64Sub, double, f64, bits_of(a - b))
    BINARY(F64Mul, double, f64, bits_of(a * b))
    ORDERS(F64, , double, f64)
    LOAD(I32Load, uint32_t)    LOAD(I64Load, uint64_t)
    LOAD(F32Load, uint32_t)    LOAD(F64Load, uint64_t)
    LOAD(I32Load8U, uint8_t)   LOAD(I32Load8S, int8_t)
    LOAD(I32Load16U, uint16_t) LOAD(I32Load16S, int16_t)
    LOAD(I64Load8U, uint8_t)   LOAD(I64Load16U, uint16_t)
    LOAD(I64Load32U, uint32_t) LOAD(I64Load32S, int32_t)
    STORE(I32Store, uint32_t)  STORE(I64Store, uint64_t)
    STORE(F32Store, uint32_t)  STORE(F64Store, uint64_t)
    STORE(I32Store8, uint8_t)  STORE(I32Store16, uint16_t)
    STORE(I64Store8, uint8_t)  STORE(I64Store32, uint32_t)
          /* clang-format on */
          default : break;
    }
    machine->frame->next = next;
    machine->top = top;
    return;
  }
}
/* NOLINTEND(bugprone-branch-clone, bugprone-signed-char-misuse, *NonNullParamChecker) */
