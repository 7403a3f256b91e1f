// What Gyre adds to quickjs.h. Nothing outside engine/ knows more of the engine than these two.
//
// JSValueConst parameters are borrowed, and returned values are the caller's, unless a comment
// says otherwise.
#ifndef GYRE_ENGINE_H
#define GYRE_ENGINE_H

#include <quickjs.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Strings

enum {
  ENGINE_STRING_MAX = (1 << 30) - 1
};

typedef struct {
  const void *data; // Latin-1, or UTF-16 if `wide`; not terminated
  size_t count;
  bool wide;
} engine_units;

// A string of `count` units, which the caller must write to `*units` before anything reads it.
JSValue engine_new_string(JSContext *ctx, size_t count, bool wide, void **units);
// The units of a result of JS_ToString, which last as long as it does.
engine_units engine_string_units(JSValueConst string);

// Objects

typedef struct {
  JSValueConst buffer;
  uint8_t *data; // null if there are none: the buffer is detached, or has shrunk past the view
  size_t length;
} engine_bytes;

// False unless `value` is an ArrayBuffer, a SharedArrayBuffer, a typed array or a DataView.
bool engine_get_bytes(JSValueConst value, engine_bytes *bytes);

typedef struct {
  JSValueConst collection; // undefined once the iterator has ended
  int kind;                // 0 for keys, 1 for values, 2 for entries
  const void *position;    // equal in two iterators that stand at the same entry
} engine_iterator;

// False unless `value` is the iterator of a Map or a Set.
bool engine_get_iterator(JSValueConst value, engine_iterator *iterator);
// The target and the handler, borrowed; both are null once it is revoked. False for a non-proxy.
bool engine_get_proxy(JSValueConst value, JSValueConst parts[2]);
bool engine_is_native_function(JSValueConst value);
bool engine_promise_is_handled(JSValueConst promise);
// A hint, for an object that has long been idle and will soon be freed. It reads the object itself.
void engine_prefetch_properties(JSValueConst object);
// An object's own keys that are not array indexes, without the cost of listing those.
JSValue engine_non_index_keys(JSContext *ctx, JSValueConst object, bool only_enumerable);
// Does what the language forbids, so that node:vm can take a declared variable off a global object.
int engine_make_configurable(JSContext *ctx, JSValueConst object, JSAtom name);

// For a variable that is not defined, `explain` may give the words that follow its name in the
// ReferenceError. Null leaves the usual ones.
void engine_explain_absent_globals(JSRuntime *engine, const char *(*explain)(const char *name));

// Realms

// Calls `hook` with the name of each global `var`, and the name and value of each global function,
// as it is declared. If that returns true, the engine leaves the global object alone.
void engine_take_declarations(JSContext *realm, JSValueConst hook);
// Makes eval and the constructors of functions throw an EvalError. JS_Eval still works.
void engine_forbid_eval(JSContext *realm);
// The realm of the code that a promise's reaction runs, or `ctx` if it runs none.
JSContext *engine_handler_realm(JSContext *ctx, JSValueConst handler);

// Modules

typedef enum {
  ENGINE_MODULE_UNLINKED,
  ENGINE_MODULE_LINKED,
  ENGINE_MODULE_EVALUATING,
  ENGINE_MODULE_AWAITING,
  ENGINE_MODULE_EVALUATED,
} engine_module_status;

// Compiles without loading what it imports. The realm owns the result.
JSModuleDef *engine_compile_module(JSContext *ctx, const char *source, size_t length,
                                   const char *name);
int engine_module_request_count(const JSModuleDef *module);
// { specifier, attributes, names }. `names` is undefined unless the request imports only names.
JSValue engine_module_request(JSContext *ctx, const JSModuleDef *module, int index);
// Every request must be answered before the module is evaluated.
void engine_module_answer(JSModuleDef *module, int index, JSModuleDef *dependency);
// Returns a promise.
JSValue engine_module_evaluate(JSContext *ctx, JSModuleDef *module);
engine_module_status engine_module_get_status(const JSModuleDef *module);
bool engine_module_has_top_level_await(const JSModuleDef *module);

// Images: compiled code as bytes, of which a function's body is read at its first call

// The result is from js_malloc, and does not depend on `name`, which is for a syntax error.
uint8_t *engine_compile_image(JSContext *ctx, const char *source, size_t length, const char *name,
                              bool is_module, size_t *size);

typedef struct {
  const uint8_t *bytes; // not checked: they must be exactly what this build wrote
  size_t size;
  void *allocation;   // from js_malloc, and holds `bytes`; null if they last for ever
  const char *source; // what was compiled, from JS_ToCStringLen; null leaves functions without text
} engine_image;

// These take `allocation` and `source`, even on failure, and keep them while any function lives.
JSValue engine_run_script_image(JSContext *ctx, const engine_image *image, const char *name);
// Like engine_compile_module.
JSModuleDef *engine_load_module_image(JSContext *ctx, const engine_image *image, const char *name);

// Jobs

// What the host notes at a `then` or an `await`, and gets back when the reaction is due.
typedef struct {
  JSValue context;
  uint32_t origin, cause;
} engine_label;

enum {
  ENGINE_MAX_JOB_ARGUMENTS = 5
};

// Everything in it is borrowed.
typedef enum {
  ENGINE_JOB_CALLS,    // a function that it was given
  ENGINE_JOB_AWAITS,   // an await has its value already
  ENGINE_JOB_RESUMES,  // an await has got its value
  ENGINE_JOB_FOLLOWS,  // a promise was resolved with another, and starts to wait for it
  ENGINE_JOB_PASSES,   // a result goes on to the next promise
  ENGINE_JOB_COMBINES, // Promise.all or its like notes one result
} engine_job_role;

typedef struct {
  JSJobFunc *run;
  int argc;
  JSValueConst *argv;
  const engine_label *label; // null unless it is a promise's reaction
  JSValueConst handler;      // of a reaction, or undefined
  bool was_settled;          // whether its promise was, when the reaction was added
} engine_job;

engine_job_role engine_role_of(const engine_job *job);

typedef struct {
  // `note` is what note_promise gave for the promise that the reaction is added to. With
  // `is_await`, no promise has been made for the reaction's result.
  engine_label (*label_reaction)(JSContext *ctx, JSValueConst handler, uint32_t note,
                                 JSValueConst promise, bool is_await);
  uint32_t (*note_promise)(JSContext *ctx);
  // May be called while objects are being freed, so it must not run JavaScript.
  void (*enqueue)(JSContext *ctx, const engine_job *job);
  // The same for a FinalizationRegistry's callback, which is not a microtask.
  void (*enqueue_cleanup)(JSContext *ctx, const engine_job *job);
  // The job for import(). It gets resolve, reject, the referrer, the specifier and the attributes.
  JSJobFunc *import_dynamically;
  // Asked as a job ends: whether one that it queued now would run next, in the same async context
  // and with nobody watching. The engine may then do that one's work at once, and call no hook.
  bool (*may_skip_queue)(void);
} engine_job_hooks;

// Gives all jobs to the host, in place of the engine's own queue.
void engine_set_job_hooks(JSRuntime *engine, const engine_job_hooks *hooks);
// Lets go of what WeakRefs have kept alive. Call it when the stack and the microtask queue are
// empty.
void engine_release_kept_targets(JSRuntime *engine);

// Stacks

// Ends a script's name, and is followed by "LINE,COLUMN": offsets that stack traces add to its
// lines, and to the columns of its first line.
#define ENGINE_OFFSET_MARK '\x1f'

typedef struct {
  const char *name; // of the function, without its receiver; may be empty
  const char *file; // not terminated; null for a native function
  int file_length;
  int line, column;
} engine_frame;

// Returns whether to go on.
typedef bool engine_frame_visitor(const engine_frame *frame, void *data);

// Visits the running frames, innermost first. If `continuation` is the handler of an `await`, the
// function that waits there comes before them. Runs no JavaScript.
void engine_visit_stack(JSContext *ctx, JSValueConst continuation, engine_frame_visitor *visit,
                        void *data);
bool engine_stack_is_empty(JSRuntime *engine);
// Calls `after_call` each time that a native function returns, while the caller is on the stack.
void engine_watch_native_calls(JSRuntime *engine, void (*after_call)(JSContext *ctx));

// While the sum of the changes is above 0, matches leave RegExp.$1 and its kin alone.
void engine_freeze_regexp_statics(JSRuntime *engine, int change);

// Ending

// Has the next call or jump, in any realm, ask the interrupt handler. The handler may call this
// too.
void engine_interrupt_soon(JSRuntime *engine);
// Runs the finalizer of every ArrayBuffer and every object of the host's classes, reachable or not.
// After that the engine is good only for freeing values. The host then frees all that it allocated.
void engine_finalize_all(JSRuntime *engine);

// The heap

// The bytes that the engine has in use.
size_t engine_heap_bytes(JSRuntime *engine);
// The sum of the lengths of all ArrayBuffers, with any that is being allocated.
size_t engine_buffer_bytes(JSRuntime *engine);
// js_realloc_rt for what is, or is about to be, the memory of an ArrayBuffer.
void *engine_resize_buffer_bytes(JSRuntime *engine, void *data, size_t size);
// Calls `watch` before and after each collection of the whole heap. It must not allocate objects.
void engine_watch_collections(JSRuntime *engine, void (*watch)(bool has_ended));
// Frees the unreachable cycles among what has been made since the last call.
void engine_collect_young_cycles(JSContext *ctx);

#endif
