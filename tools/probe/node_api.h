// The parts of Node-API and of V8 that the addon calls. They are found in the program when the
// addon is loaded, so all are weak. A V8 handle is a pointer, and the same one as its napi_value.
#ifndef GYRE_PROBE_NODE_API_H
#define GYRE_PROBE_NODE_API_H

#include <stdbool.h>
#include <stddef.h>

struct uv_loop_s;
typedef void *napi_env, *napi_value, *napi_callback_info, *napi_handle_scope;
typedef napi_value napi_callback(napi_env env, napi_callback_info info);

#define NODE_API __attribute__((weak, visibility("default")))
NODE_API int napi_add_env_cleanup_hook(napi_env, void (*)(void *), void *);
NODE_API int napi_close_handle_scope(napi_env, napi_handle_scope);
NODE_API int napi_create_double(napi_env, double, napi_value *);
NODE_API int napi_create_function(napi_env, const char *, size_t, napi_callback *, void *,
                                  napi_value *);
NODE_API int napi_create_string_utf8(napi_env, const char *, size_t, napi_value *);
NODE_API int napi_get_cb_info(napi_env, napi_callback_info, size_t *, napi_value *, napi_value *,
                              void **);
NODE_API int napi_get_uv_event_loop(napi_env, struct uv_loop_s **);
NODE_API int napi_get_value_double(napi_env, napi_value, double *);
NODE_API int napi_get_value_string_utf8(napi_env, napi_value, char *, size_t, size_t *);
NODE_API int napi_open_handle_scope(napi_env, napi_handle_scope *);
NODE_API int napi_set_named_property(napi_env, napi_value, const char *, napi_value);

typedef struct v8_isolate v8_isolate;
typedef void v8_gc_callback(v8_isolate *isolate, int type, int flags, void *data);

typedef struct {
  int line, column; // from 0
} v8_location;

// The start of v8::HeapStatistics, and room for the rest.
typedef struct {
  size_t total, executable, physical, available, used, rest[32];
} v8_heap_statistics;

// By their C++ names, which are the same from Node 18 to Node 26.
NODE_API v8_isolate *v8_current_isolate(void) __asm__("_ZN2v87Isolate10GetCurrentEv");
NODE_API bool v8_is_in_context(v8_isolate *) __asm__("_ZN2v87Isolate9InContextEv");
NODE_API void
v8_request_interrupt(v8_isolate *, void (*)(v8_isolate *, void *),
                     void *) __asm__("_ZN2v87Isolate16RequestInterruptEPFvPS0_PvES2_");
NODE_API void v8_get_heap_statistics(v8_isolate *, v8_heap_statistics *) __asm__(
    "_ZN2v87Isolate17GetHeapStatisticsEPNS_14HeapStatisticsE");
NODE_API void v8_add_gc_prologue(v8_isolate *, v8_gc_callback *, void *, int types) __asm__(
    "_ZN2v87Isolate21AddGCPrologueCallbackEPFvPS0_NS_6GCTypeENS_15GCCallbackFlagsEPvES4_S2_");
NODE_API void v8_add_gc_epilogue(v8_isolate *, v8_gc_callback *, void *, int types) __asm__(
    "_ZN2v87Isolate21AddGCEpilogueCallbackEPFvPS0_NS_6GCTypeENS_15GCCallbackFlagsEPvES4_S2_");
NODE_API napi_value v8_current_stack(v8_isolate *, int limit, int options) __asm__(
    "_ZN2v810StackTrace17CurrentStackTraceEPNS_7IsolateEiNS0_17StackTraceOptionsE");
NODE_API int v8_frame_count(napi_value stack) __asm__("_ZNK2v810StackTrace13GetFrameCountEv");
NODE_API napi_value v8_frame_at(napi_value stack, v8_isolate *, unsigned index) __asm__(
    "_ZNK2v810StackTrace8GetFrameEPNS_7IsolateEj");
NODE_API napi_value v8_frame_name(napi_value) __asm__("_ZNK2v810StackFrame15GetFunctionNameEv");
NODE_API napi_value
    v8_frame_script(napi_value) __asm__("_ZNK2v810StackFrame24GetScriptNameOrSourceURLEv");
NODE_API v8_location v8_frame_location(napi_value) __asm__("_ZNK2v810StackFrame11GetLocationEv");

// v8.c. Reads this thread's stacks from V8 and, if asked to, samples it and times its collections.
// Returns false if this V8 lacks something above.
bool probe_attach_v8(napi_env env, bool samples);
// The URL or path of a file of the program's that has newly been seen in a stack; empty if none
// has.
napi_callback probe_take_module;

#endif
