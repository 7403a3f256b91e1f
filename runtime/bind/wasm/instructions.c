/* The instructions that change what the engine's collector sees, and the way to wabt for the rest.
 */
#include "bind/wasm/wasm.h"

/* V8's words for a trap of wabt's. */
static const char *reword(const char *message, wabt_opcode opcode) {
  if (strstr(message, "memory") != NULL)
    return WASM_OUTSIDE_MEMORY;
  bool is_by_zero = strstr(message, "zero") != NULL;
  switch (opcode) {
  case OP_Unreachable: return "unreachable";
  case OP_I32DivS:
  case OP_I32DivU:
  case OP_I64DivS:
  case OP_I64DivU: return is_by_zero ? "divide by zero" : "divide result unrepresentable";
  default: return is_by_zero ? "remainder by zero" : "float unrepresentable in integer range";
  }
}

static int ask_wabt(JSContext *ctx, wasm_machine *machine, wabt_opcode opcode) {
  const wasm_instance *instance = machine->frame->function->instance;
  _Static_assert(offsetof(wasm_memory, bytes) == 0, "a memory is also its bytes");
  void *top = machine->top;
  const char *trap = wabt_step(machine->interpreter, instance->code, &machine->frame->next, &top,
                               (wabt_memory **)instance->memories, instance->memory_count);
  machine->top = top;
  return trap == NULL ? 0 : wasm_trap(ctx, reword(trap, opcode));
}

static int fill_table(JSContext *ctx, wasm_table *table, uint32_t to, wasm_ref ref,
                      uint32_t count) {
  if (!wasm_fits(to, count, table->length))
    return wasm_trap(ctx, WASM_OUTSIDE_TABLE);
  for (uint32_t i = 0; i < count; i++)
    wasm_set_ref(ctx, &table->elements[to + i], ref);
  return 0;
}

static int copy_table(JSContext *ctx, wasm_table *target, const wasm_table *source, uint32_t to,
                      uint32_t from, uint32_t count) {
  if (!wasm_fits(to, count, target->length) || !wasm_fits(from, count, source->length))
    return wasm_trap(ctx, WASM_OUTSIDE_TABLE);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t at = to <= from ? i : count - 1 - i;
    wasm_set_ref(ctx, &target->elements[to + at], source->elements[from + at]);
  }
  return 0;
}

/* Passes over the instruction, and returns its operands, which its results are to replace. */
static wasm_value *take(wasm_machine *machine, int immediates, int operands, int results) {
  machine->frame->next += (1 + immediates) * sizeof(uint32_t);
  machine->top += results - operands;
  return machine->top - results;
}

#define IMMEDIATE(index) wasm_word(instruction, (index) + 1)

static int execute_on_table(JSContext *ctx, wasm_machine *machine, const uint8_t *instruction) {
  wasm_instance *instance = machine->frame->function->instance;
  wasm_table *table = instance->tables[IMMEDIATE(0)];
  wasm_value *v;
  switch (wasm_word(instruction, 0)) {
  case OP_TableGet:
    v = take(machine, 1, 1, 1);
    if (v->i32 >= table->length)
      return wasm_trap(ctx, WASM_OUTSIDE_TABLE);
    v->ref = table->elements[v->i32];
    return 0;
  case OP_TableSet:
    v = take(machine, 1, 2, 0);
    return fill_table(ctx, table, v[0].i32, v[1].ref, 1);
  case OP_TableFill:
    v = take(machine, 1, 3, 0);
    return fill_table(ctx, table, v[0].i32, v[1].ref, v[2].i32);
  case OP_TableCopy:
    v = take(machine, 2, 3, 0);
    return copy_table(ctx, table, instance->tables[IMMEDIATE(1)], v[0].i32, v[1].i32, v[2].i32);
  case OP_TableInit:
    v = take(machine, 2, 3, 0);
    return wasm_init_table(ctx, instance, IMMEDIATE(0), IMMEDIATE(1), v[0].i32, v[1].i32, v[2].i32);
  case OP_TableGrow:
    v = take(machine, 1, 2, 1);
    v->i32 = wasm_grow_table(ctx, table, v[1].i32, v[0].ref);
    return 0;
  default: take(machine, 1, 0, 1)->i32 = table->length; return 0;
  }
}

int wasm_execute(JSContext *ctx, wasm_machine *machine) {
  wasm_instance *instance = machine->frame->function->instance;
  const uint8_t *instruction = machine->frame->next;
  wabt_opcode opcode = wasm_word(instruction, 0);
  wasm_value *v;
  switch (opcode) {
  case OP_TableGet:
  case OP_TableSet:
  case OP_TableFill:
  case OP_TableCopy:
  case OP_TableInit:
  case OP_TableGrow:
  case OP_TableSize: return execute_on_table(ctx, machine, instruction);
  case OP_GlobalSet:
    wasm_set_global(ctx, instance->globals[IMMEDIATE(0)], *take(machine, 1, 1, 0));
    return 0;
  case OP_RefNull: take(machine, 0, 0, 1)->ref = (wasm_ref){0}; return 0;
  case OP_RefFunc:
    take(machine, 1, 0, 1)->ref = wasm_function_ref(instance->functions[IMMEDIATE(0)]);
    return 0;
  case OP_ElemDrop:
  case OP_DataDrop:
    take(machine, 1, 0, 0);
    (opcode == OP_ElemDrop ? instance->dropped_elements : instance->dropped_data)[IMMEDIATE(0)] =
        true;
    return 0;
  case OP_MemorySize:
    take(machine, 1, 0, 1)->i32 = instance->memories[IMMEDIATE(0)]->bytes.length / WASM_PAGE_BYTES;
    return 0;
  case OP_MemoryGrow:
    v = take(machine, 1, 1, 1);
    v->i32 = wasm_grow_memory(ctx, instance->memories[IMMEDIATE(0)], v->i32);
    return 0;
  case OP_MemoryInit:
    v = take(machine, 2, 3, 0);
    return wasm_init_memory(ctx, instance, IMMEDIATE(0), IMMEDIATE(1), v[0].i32, v[1].i32,
                            v[2].i32);
  case OP_MemoryCopy:
  case OP_MemoryFill:
    machine->fuel -= machine->top[-1].i32 / 256;
    return ask_wabt(ctx, machine, opcode);
  case OP_Throw: take(machine, 1, 0, 0); return wasm_throw(ctx, machine, IMMEDIATE(0));
  case OP_Rethrow:
    take(machine, 1, 0, 0);
    JS_Throw(ctx,
             JS_DupValue(ctx, machine->caught.items[machine->caught.length - 1 - IMMEDIATE(0)]));
    return -1;
  case OP_InterpCatchDrop:
    take(machine, 1, 0, 0);
    wasm_drop_caught(ctx, machine, machine->caught.length - IMMEDIATE(0));
    return 0;
  default: return ask_wabt(ctx, machine, opcode);
  }
}
