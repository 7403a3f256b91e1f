/* What we know of QuickJS's private structures, as of commit f113949. Each is declared only as far
 * as we use it. The build refuses an engine for which engine_layout_matches is false. */
#ifndef RT_GAPS_LAYOUT_H
#define RT_GAPS_LAYOUT_H

#include <quickjs.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Results of JS_GetClassID. */
enum {
  ENGINE_CLASS_ERROR = 3,
  ENGINE_CLASS_C_FUNCTION = 12,
  ENGINE_CLASS_C_FUNCTION_DATA = 15,
  ENGINE_CLASS_ARRAY_BUFFER = 19,
  ENGINE_CLASS_SHARED_ARRAY_BUFFER = 20,
  ENGINE_CLASS_FIRST_VIEW = 21,
  ENGINE_CLASS_DATA_VIEW = 33,
  ENGINE_CLASS_WEAK_MAP = 37,
  ENGINE_CLASS_MAP_ITERATOR = 43,
  ENGINE_CLASS_SET_ITERATOR = 44,
  ENGINE_CLASS_PROXY = 50,
  ENGINE_CLASS_PROMISE = 51,
  ENGINE_CLASS_PROMISE_RESOLVE = 52,
  ENGINE_CLASS_AWAIT_RESOLVE = 55,
  ENGINE_CLASS_AWAIT_REJECT = 56,
  ENGINE_CLASS_ASYNC_GENERATOR = 59,
};

enum {
  ENGINE_STRING_MAX = (1 << 30) - 1
};

typedef struct {
  int ref_count;
  uint32_t length : 31;
  uint32_t wide : 1;
  uint32_t atom_fields[2]; /* zero in a new string */
  uint8_t units[];         /* NUL-terminated unless wide */
} engine_string;

/* An object's list of properties, which is its own unless hashed. */
typedef struct {
  void *header[3];
  uint8_t is_hashed;
  uint32_t hash_fields[2];
  int capacity, count, deleted_count;
  void *links[2];
  struct {
    uint32_t next : 26;
    uint32_t flags : 6;
    JSAtom name;
  } properties[];
} engine_shape;

/* A JSObject. */
typedef struct {
  void *header[3];
  uint32_t weak_references;
  engine_shape *shape;
  void *values;
  JSContext *realm; /* these two if it is a C function */
  JSCFunction *function;
} engine_object;

/* The opaque of an ArrayBuffer or a SharedArrayBuffer. */
typedef struct {
  int length;
  int max_length;
  uint8_t detached;
  uint8_t shared;
  uint8_t *data;
} engine_array_buffer;

/* The opaque of a typed array or a DataView. */
typedef struct {
  void *links[3];
  void *buffer_object;
  uint32_t offset;
  uint32_t length;
  int tracks_length; /* it grows and shrinks with a resizable buffer */
} engine_view;

/* The opaque of a Promise. */
typedef struct {
  int state;
  void *reactions[4];
  int is_handled;
  JSValue result;
} engine_promise;

/* The opaque of a function made by JS_NewCFunctionData. */
typedef struct {
  JSCFunctionData *function;
  uint8_t length;
  uint8_t value_count;
  JSValue values[];
} engine_closure;

/* A call of an async function or generator; the opaque of an `await`'s two continuations. */
typedef struct {
  void *header[3];
  JSValue receiver;
  int argc;
  int throws;
  int is_completed;
  JSValue resolvers[2];
  void *caller_frame; /* the first field of its own frame */
} engine_coroutine;

/* The opaque of an async generator. */
typedef struct {
  void *object;
  int state;
  engine_coroutine *coroutine;
} engine_async_generator;

typedef struct engine_link {
  struct engine_link *prev, *next;
} engine_link;

/* The start of everything that can be part of a cycle: objects, shapes, captured variables. */
typedef struct JSGCObjectHeader {
  int ref_count;
  uint8_t type : 4;
  uint8_t is_suspect : 1;
  engine_link link;
} engine_cell;

/* A JSClass. */
typedef struct {
  JSClassID id;
  JSAtom name;
  void *finalizer;
  JSClassGCMark *marker;
  JSClassCall *call;
  void *exotic;
} engine_class;

/* A JSRuntime. */
typedef struct {
  void *heap_and_atoms[14];
  engine_class *classes;
  void *contexts[2];
  engine_link cells;
  engine_link dying_cells;
  engine_link suspects; /* while cycles are being collected */
  void *unused_too[7];
  JSValue exception;
  uint8_t exception_flags[2];
  void *top_frame;
} engine_runtime;

/* The opaque of a Proxy. */
typedef struct {
  JSValue target;
  JSValue handler;
  uint8_t is_function;
  uint8_t is_revoked;
} engine_proxy;

/* The opaque of a WeakMap. */
typedef struct {
  int is_weak;
  engine_link entries;
} engine_map;

typedef struct {
  int unused[2];
  engine_link link;
  void *next_in_bucket;
  JSValue key;
  JSValue value;
} engine_map_entry;

/* The opaque of a Map's or a Set's iterator. */
typedef struct {
  JSValue collection;
  int kind;
  void *entry;
} engine_iterator;

typedef struct {
  JSAtom specifier;
  struct engine_module *module;
  JSValue attributes;
} engine_module_request;

typedef struct {
  int variable;
  int is_namespace;
  JSAtom name;
  int request;
} engine_module_import;

typedef enum {
  ENGINE_MODULE_UNLINKED,
  ENGINE_MODULE_LINKING,
  ENGINE_MODULE_LINKED,
  ENGINE_MODULE_EVALUATING,
  ENGINE_MODULE_AWAITING,
  ENGINE_MODULE_EVALUATED,
} engine_module_status;

/* A JSModuleDef. */
typedef struct engine_module {
  void *header[3];
  JSAtom name;
  void *links[2];
  engine_module_request *requests;
  int request_count, request_capacity;
  void *exports[2];
  void *star_exports[2];
  engine_module_import *imports;
  int import_count, import_capacity;
  JSValue namespace_object;
  JSValue function;
  void *init;
  uint8_t has_top_level_await;
  uint8_t resolved;
  uint8_t function_created;
  uint8_t status;
} engine_module;

static inline void *engine_opaque(JSValueConst object) {
  JSClassID id;
  return JS_GetAnyOpaque(object, &id);
}

bool engine_layout_matches(JSContext *ctx);

#endif
