/* The stack, and the calls that run on it. */
#include <assert.h>
#include <sys/mman.h>

#include "bind/wasm/wasm.h"
#include "core/heap.h"
#include "core/interrupt.h"

enum {
  MAX_FRAMES = 32768,
  /* No frame starts above this. The rest is address space, for the height that one might reach. */
  MAX_VALUES = 1 << 20,
  RESERVED_VALUES = 8 << 20,
  FUEL = 20000,
};

static const size_t mapping_bytes =
    MAX_FRAMES * sizeof(wasm_frame) + RESERVED_VALUES * sizeof(wasm_value);

static _Thread_local wasm_machine *current;

void wasm_append(wasm_list *list, JSValue value) {
  if (list->length == list->capacity) {
    list->capacity = list->capacity * 2 + 16;
    list->items = rt_must_realloc(list->items, list->capacity * sizeof value);
  }
  list->items[list->length++] = value;
}

void wasm_release_later(JSContext *ctx, JSValue value) {
  if (current->depth > 0 && JS_IsObject(value))
    wasm_append(&current->released, value);
  else
    JS_FreeValue(ctx, value);
}

wasm_machine *wasm_enter(void) {
  current->depth++;
  return current;
}

void wasm_leave(JSContext *ctx, wasm_machine *machine, wasm_value *base) {
  assert(machine->depth > 0);
  machine->top = base;
  if (--machine->depth > 0)
    return;
  assert(machine->frame == machine->frames && machine->caught.length == 0);
  while (machine->released.length > 0)
    JS_FreeValue(ctx, machine->released.items[--machine->released.length]);
}

int wasm_trap(JSContext *ctx, const char *message) {
  JSValue text = JS_NewString(ctx, message);
  JSValue error = rt_invoke(ctx, "runtime/lib/wasm/errors", "trap", 1, &text);
  JS_FreeValue(ctx, text);
  if (!JS_IsException(error))
    JS_Throw(ctx, error);
  return -1;
}

int wasm_check_room(JSContext *ctx, const wasm_machine *machine, size_t values) {
  size_t height = machine->top - machine->stack;
  if (height < MAX_VALUES && height + values < RESERVED_VALUES &&
      machine->frame < &machine->frames[MAX_FRAMES - 1])
    return 0;
  JSValue error = rt_invoke(ctx, "runtime/lib/wasm/errors", "stackOverflow", 0, NULL);
  if (!JS_IsException(error))
    JS_Throw(ctx, error);
  return -1;
}

/* Pushes a frame, or runs an import to its end. */
static inline int begin(JSContext *ctx, wasm_machine *machine, const wasm_function *function) {
  const wabt_function *code = function->code;
  if (wasm_check_room(ctx, machine, code->height + code->results) < 0)
    return -1;
  machine->fuel--;
  if (code->start == WABT_NONE)
    return wasm_call_import(ctx, machine, function);
  *++machine->frame = (wasm_frame){function, function->instance->code->code + code->start,
                                   machine->top - code->params, machine->caught.length};
  return 0;
}

/* Pops a frame, but for the last `kept` values. */
static inline void end(wasm_machine *machine, uint32_t kept) {
  assert(machine->frame->caught == machine->caught.length);
  wasm_value *base = (machine->frame--)->base, *values = machine->top - kept;
  if (values != base)
    memmove(base, values, kept * sizeof *base);
  machine->top = base + kept;
}

static const wasm_function *look_up(JSContext *ctx, wasm_machine *machine, const uint8_t *call) {
  const wasm_instance *instance = machine->frame->function->instance;
  const wasm_table *table = instance->tables[wasm_word(call, 1)];
  uint32_t index = (--machine->top)->i32;
  const wasm_function *function = index < table->length ? table->elements[index].target : NULL;
  if (function != NULL && function->signature == instance->module->types[wasm_word(call, 2)])
    return function;
  wasm_trap(ctx, index >= table->length ? WASM_OUTSIDE_TABLE : "function signature mismatch");
  return NULL;
}

static inline int step(JSContext *ctx, wasm_machine *machine) {
  wasm_frame *frame = machine->frame;
  const uint8_t *instruction = frame->next;
  const wasm_function *callee;
  wabt_opcode opcode = wasm_word(instruction, 0);
  switch (opcode) {
  case OP_Return: end(machine, frame->function->code->results); return 0;
  case OP_Call:
  case OP_InterpCallImport:
  case OP_InterpAdjustFrameForReturnCall:
    frame->next += 2 * sizeof(uint32_t);
    callee = frame->function->instance->functions[wasm_word(instruction, 1)];
    break;
  case OP_CallIndirect:
  case OP_ReturnCallIndirect:
    frame->next += 3 * sizeof(uint32_t);
    callee = look_up(ctx, machine, instruction);
    if (callee == NULL)
      return -1;
    break;
  default: return wasm_execute(ctx, machine);
  }
  if (opcode == OP_InterpAdjustFrameForReturnCall || opcode == OP_ReturnCallIndirect)
    end(machine, callee->code->params);
  return begin(ctx, machine, callee);
}

static int refuel(JSContext *ctx, wasm_machine *machine) {
  machine->fuel = FUEL;
  return rt_check_interrupt(ctx);
}

int wasm_call(JSContext *ctx, wasm_machine *machine, const wasm_function *function) {
  assert(machine->depth > 0);
  wasm_frame *floor = machine->frame;
  if (begin(ctx, machine, function) < 0)
    return -1;
  while (machine->frame != floor) {
    wasm_compute(machine);
    int status = machine->fuel > 0 ? step(ctx, machine) : refuel(ctx, machine);
    if (status < 0 && wasm_unwind(ctx, machine, floor) < 0)
      return -1;
  }
  return 0;
}

static void finalize(JSRuntime *engine, void *data) {
  wasm_machine *self = data;
  if (self->interpreter != NULL) {
    wabt_free_interpreter(self->interpreter);
    munmap(self->frames, mapping_bytes);
  }
  js_free_rt(engine, self->caught.items);
  js_free_rt(engine, self->released.items);
  current = NULL;
}

static rt_class machine_class = {
    .name = "Machine",
    .size = sizeof(wasm_machine),
    .finalize = finalize,
};

int wasm_make_machine(JSContext *ctx, JSValueConst exports) {
  wasm_machine *self;
  if (rt_set(ctx, exports, "machine", rt_object_new(ctx, &machine_class, JS_UNDEFINED, &self)) < 0)
    return -1;
  self->frames = mmap(NULL, mapping_bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (self->frames == MAP_FAILED) {
    JS_ThrowRangeError(ctx, "Out of memory: Cannot allocate the stack for WebAssembly");
    return -1;
  }
  self->frame = self->frames;
  self->stack = (wasm_value *)(self->frames + MAX_FRAMES);
  self->top = self->stack + WABT_MAX_OPERANDS;
  self->fuel = FUEL;
  self->interpreter = wabt_new_interpreter();
  current = self;
  return 0;
}
