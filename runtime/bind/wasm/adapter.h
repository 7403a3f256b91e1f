/* What the runtime uses of wabt: it decodes and validates a module, lowers its code to a flat list
 * of instructions, and runs those that touch only the stack and linear memory. wabt's own objects
 * are not used, since the engine's collector could not see through them.
 *
 * A signature has a letter for each parameter, a colon, and a letter for each result. */
#ifndef RT_BIND_WASM_ADAPTER_H
#define RT_BIND_WASM_ADAPTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
  WASM_I32 = 'i',
  WASM_I64 = 'l',
  WASM_F32 = 'f',
  WASM_F64 = 'd',
  WASM_V128 = 'v',
  WASM_FUNCREF = 'a',
  WASM_EXTERNREF = 'e',
};

enum {
  WABT_VALUE_BYTES = 16,
  WABT_MAX_OPERANDS = 3,
  WABT_BRANCH_ENTRY_BYTES = 28, /* in the table that follows br_table */
};

#define WABT_NONE UINT32_MAX

/* An instruction is one of these, in 4 bytes, and then its immediates. */
typedef enum {
#define WABT_OPCODE(result, a, b, c, size, prefix, code, name, text, decompiled) OP_##name,
#include <wabt/opcode.def>
#undef WABT_OPCODE
} wabt_opcode;

typedef struct {
  const char *signature;
  uint32_t params, results;
  uint32_t start;  /* of its instructions; WABT_NONE for an import */
  uint32_t locals; /* without the parameters */
  size_t height;   /* it never has more values on the stack */
} wabt_function;

typedef struct {
  uint32_t target; /* the table or memory of an active segment, or WABT_NONE */
  uint32_t offset; /* the function that says where in it */
  uint32_t length;
  const void *items; /* bytes, or function numbers with WABT_NONE for null */
} wabt_segment;

typedef struct {
  const char *error; /* if this is set, the rest is of no use */
  size_t error_offset;
  const char *description; /* JSON: `Description` in wasm.d.ts */
  const uint8_t *code;
  size_t code_bytes;
  /* Imports, then definitions, then the constant expressions of globals and segments. */
  const wabt_function *functions;
  const char *const *types, *const *tags; /* signatures */
  const uint32_t *globals;                /* the function that gives each defined one its value */
  const wabt_segment *elements, *data;
  uint32_t function_count, type_count, global_count, element_count, data_count;
  uint32_t start; /* or WABT_NONE */
} wabt_module;

wabt_module *wabt_compile(const uint8_t *bytes, size_t length);
void wabt_free_module(wabt_module *module);

typedef struct {
  uint32_t start;
  uint32_t tag;    /* WABT_NONE for catch_all */
  uint32_t values; /* how many stay on the stack, above the locals */
  uint32_t caught; /* how many catch blocks of the function surround it */
} wabt_handler;

/* Offers `accept` the handlers around the instruction that ends at `position`, innermost first,
 * until it returns true. `function` counts from the first that is not an import. */
bool wabt_find_handler(const wabt_module *module, uint32_t function, uint32_t position,
                       bool (*accept)(const wabt_handler *handler, void *data), void *data);

typedef struct {
  uint8_t *data;
  size_t length;
} wabt_memory;

typedef struct wabt_interpreter wabt_interpreter;

wabt_interpreter *wabt_new_interpreter(void);
void wabt_free_interpreter(wabt_interpreter *self);

/* Runs the instruction at `*next` on the stack that ends at `*top`, and moves both. Returns NULL,
 * or the message of a trap, which lasts until the next call. */
const char *wabt_step(wabt_interpreter *self, const wabt_module *module, const uint8_t **next,
                      void **top, wabt_memory *const *memories, uint32_t memory_count);

#ifdef __cplusplus
}
#endif

#endif
