/* The objects of WebAssembly. Each belongs to an engine object, so that cycles are collected. */
#ifndef RT_BIND_WASM_WASM_H
#define RT_BIND_WASM_WASM_H

#include <string.h>

#include "bind/wasm/adapter.h"
#include "core/runtime.h"

/* Both pointers are NULL in a null reference. Tables and globals count as references to the owner.
 * The stack does not: see wasm_release_later. */
typedef struct {
  void *target; /* a wasm_function, or the JSValue of an externref */
  void *owner;  /* the engine object that holds the target */
} wasm_ref;

typedef uint64_t wasm_bits __attribute__((vector_size(WABT_VALUE_BYTES), aligned(8)));

typedef union {
  wasm_bits bits;
  uint32_t i32;
  uint64_t i64;
  float f32;
  double f64;
  wasm_ref ref;
} wasm_value;

_Static_assert(sizeof(wasm_value) == WABT_VALUE_BYTES, "wabt works on the same stack");

typedef struct {
  wabt_module *code;
  JSAtom *types, *signatures; /* the signature of each type, and of each function */
} wasm_module;

typedef struct {
  wabt_memory bytes;
  struct wasm_mapping *mapping;
  uint32_t max_pages;
  rt_pin buffer; /* pinned, so that a program cannot transfer it */
} wasm_memory;

typedef struct {
  wasm_ref *elements;
  uint32_t length, capacity, max_length;
  char type;
} wasm_table;

typedef struct {
  wasm_value value;
  char type;
} wasm_global;

typedef struct {
  struct wasm_instance *instance;
  const wabt_function *code;
  JSAtom signature;
  JSValue imported; /* what an import calls */
  JSValue exported; /* made on first use */
} wasm_function;

typedef struct wasm_instance {
  JSValueConst object;
  JSValue parts; /* owns the module and the arrays of imports, tables, memories, globals and tags */
  JSValueConst tags;
  const wasm_module *module;
  const wabt_module *code;
  wasm_function *own;
  wasm_function **functions; /* into `own`, except for imports from another instance */
  wasm_table **tables;
  wasm_memory **memories;
  wasm_global **globals;
  bool *dropped_elements, *dropped_data;
  uint32_t function_count, import_count, memory_count, global_count;
} wasm_instance;

typedef struct {
  const wasm_function *function;
  const uint8_t *next;
  wasm_value *base; /* its first parameter */
  uint32_t caught;  /* the length of `caught` when it was entered */
} wasm_frame;

typedef struct {
  JSValue *items;
  size_t length, capacity;
} wasm_list;

/* A thread's stack, on which all its instances run. */
typedef struct {
  wasm_value *stack, *top;
  wasm_frame *frames, *frame;
  uint32_t depth;     /* of calls from JavaScript */
  int64_t fuel;       /* branches and calls until the next check for an interrupt */
  wasm_list caught;   /* the exception of each catch block that is running */
  wasm_list released; /* see wasm_release_later */
  wabt_interpreter *interpreter;
} wasm_machine;

#define WASM_PAGE_BYTES ((size_t)65536)
#define WASM_OUTSIDE_MEMORY "memory access out of bounds"
#define WASM_OUTSIDE_TABLE "table index is out of bounds"

/* The 4 bytes of an instruction at `index`: its opcode, and then its immediates. */
static inline uint32_t wasm_word(const uint8_t *instruction, int index) {
  uint32_t word;
  memcpy(&word, instruction + index * sizeof word, sizeof word);
  return word;
}

static inline bool wasm_fits(uint64_t offset, uint64_t count, uint64_t length) {
  return offset + count <= length;
}

/* compute.c */

/* Runs the top frame up to an instruction that it leaves to others, or until the fuel is gone. */
void wasm_compute(wasm_machine *machine);

/* machine.c */

int wasm_make_machine(JSContext *ctx, JSValueConst exports);
/* Every use of the stack lies between these two. `base` is the top as it was at first. */
wasm_machine *wasm_enter(void);
void wasm_leave(JSContext *ctx, wasm_machine *machine, wasm_value *base);
/* Throws a RangeError unless the stack has room for one more frame, with so many values. */
int wasm_check_room(JSContext *ctx, const wasm_machine *machine, size_t values);
/* Replaces the arguments on the stack with the results. */
int wasm_call(JSContext *ctx, wasm_machine *machine, const wasm_function *function);
/* Frees a value once no WebAssembly is running, since the stack may refer to it. */
void wasm_release_later(JSContext *ctx, JSValue value);
/* Throws a WebAssembly.RuntimeError, and returns -1. */
int wasm_trap(JSContext *ctx, const char *message);
void wasm_append(wasm_list *list, JSValue value);

/* exception.c */

/* Throws with the values on the stack. */
int wasm_throw(JSContext *ctx, wasm_machine *machine, uint32_t tag);
/* Hands the pending exception to a handler in the frames above `floor`, or else fails. */
int wasm_unwind(JSContext *ctx, wasm_machine *machine, wasm_frame *floor);
void wasm_drop_caught(JSContext *ctx, wasm_machine *machine, size_t length);

/* instructions.c */

/* Runs an instruction that neither calls nor branches. */
int wasm_execute(JSContext *ctx, wasm_machine *machine);

/* value.c */

extern rt_class wasm_global_class;

static inline bool wasm_is_ref(char type) {
  return type == WASM_FUNCREF || type == WASM_EXTERNREF;
}
static inline JSValueConst wasm_owner(wasm_ref ref) {
  return ref.owner == NULL ? JS_NULL : JS_MKPTR(JS_TAG_OBJECT, ref.owner);
}
/* A reference in the result lasts until wasm_leave. */
int wasm_from_js(JSContext *ctx, char type, JSValueConst value, wasm_value *result);
JSValue wasm_to_js(JSContext *ctx, char type, wasm_value value);
void wasm_set_ref(JSContext *ctx, wasm_ref *slot, wasm_ref ref);
JSValue wasm_new_global(JSContext *ctx, char type, wasm_value value);
void wasm_set_global(JSContext *ctx, wasm_global *global, wasm_value value);

/* function.c */

int wasm_register_functions(JSContext *ctx);
/* NULL unless the value is an exported function. */
wasm_function *wasm_function_of(JSValueConst value);
JSValue wasm_export_function(JSContext *ctx, wasm_function *function);
wasm_ref wasm_function_ref(wasm_function *function);
int wasm_call_import(JSContext *ctx, wasm_machine *machine, const wasm_function *function);

/* memory.c */

extern rt_class wasm_memory_class;

/* Returns the number of pages before, or -1. */
int32_t wasm_grow_memory(JSContext *ctx, wasm_memory *self, uint32_t pages);
/* Notes memory that the engine does not count, and collects cycles if it has grown by much. */
void wasm_add_pressure(JSContext *ctx, size_t bytes);
void wasm_remove_pressure(size_t bytes);

/* table.c */

extern rt_class wasm_table_class;

/* Returns the length before, or -1. */
int32_t wasm_grow_table(JSContext *ctx, wasm_table *self, uint32_t count, wasm_ref ref);

/* module.c and instance.c */

extern rt_class wasm_module_class, wasm_instance_class;

JSValue wasm_compile(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv);

/* These trap if a range is out of bounds. */
int wasm_init_table(JSContext *ctx, wasm_instance *self, uint32_t table, uint32_t segment,
                    uint32_t to, uint32_t from, uint32_t count);
int wasm_init_memory(JSContext *ctx, wasm_instance *self, uint32_t memory, uint32_t segment,
                     uint32_t to, uint32_t from, uint32_t count);

#endif
