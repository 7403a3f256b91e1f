/* What closes the gaps between QuickJS and V8. Each folder here mends one of them. */
#ifndef RT_GAPS_GAPS_H
#define RT_GAPS_GAPS_H

#include <quickjs.h>

/* Ends a script's name, and is followed by "LINE,COLUMN": offsets that stack traces add to its
 * lines, and to the columns of its first line. */
#define RT_OFFSET_MARK '\x1f'

/* Each is called once for every realm. */
int rt_add_stack_traces(JSContext *ctx, JSValueConst global);
int rt_add_regexp_statics(JSContext *ctx, JSValueConst global);
int rt_bound_json_depth(JSContext *ctx, JSValueConst global);
int rt_mend_native_text(JSContext *ctx, JSValueConst global);
int rt_mend_date_text(JSContext *ctx, JSValueConst global);
int rt_add_missing_builtins(JSContext *ctx, JSValueConst global);

/* While this is above 0, matches leave RegExp.$1 alone. Built-ins load at moments that programs
 * cannot foresee, such as between a match and `console.log(RegExp.$1)`. */
extern int rt_regexp_statics_frozen;

/* Lets the main thread recurse about as deeply as Node does. */
void rt_deepen_stack(JSRuntime *engine);

/* Called once, for all realms. */
int rt_mend_weak_maps(JSContext *ctx);

/* Frees the unreachable cycles among what has been made since the last call. */
void rt_collect_young_cycles(JSContext *ctx);

/* The file that an import() now running resolves from, given the engine's answer. */
JSValue rt_import_referrer(JSContext *ctx, JSValueConst given);

typedef enum {
  RT_LABEL_CONTEXT,
  RT_LABEL_BACKTRACE,
  RT_LABEL_COUNT
} rt_label;

/* What was noted when a promise's reaction was registered, or undefined. */
JSValue rt_reaction_label(JSContext *ctx, JSValueConst reaction, rt_label which);

#endif
