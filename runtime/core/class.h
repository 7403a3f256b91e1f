/* JavaScript classes whose instances own a C structure. */
#ifndef RT_CORE_CLASS_H
#define RT_CORE_CLASS_H

#include <quickjs.h>

/* Define one as a static variable. A subclass's structure starts with its parent's. */
typedef struct rt_class {
  const char *name;
  struct rt_class *parent;
  size_t size; /* of the structure */

  /* Receives new.target as `this`, to pass to rt_object_new. Without one, `new` throws. */
  JSCFunction *construct;
  int construct_length;

  const JSCFunctionListEntry *methods;
  int method_count;

  /* Optional, and each covers only its own class's fields: parents' hooks run as well. `mark`
   * reports the values that the structure owns. `finalize` releases them, with JS_FreeValueRT or
   * rt_callback_clear, but not the structure; it must not call JavaScript. */
  void (*mark)(JSRuntime *engine, void *self, JS_MarkFunc *mark);
  void (*finalize)(JSRuntime *engine, void *self);

  _Atomic JSClassID id; /* private; the same in every thread */
} rt_class;

/* Fills a static variable, once, with an id for JS_NewClass that is good in every thread. */
JSClassID rt_class_id(_Atomic JSClassID *id);

/* Whether this thread has exported the class, or made an instance. */
bool rt_class_is_registered(const rt_class *type);

/* Sets exports[name] to the constructor. */
int rt_class_export(JSContext *ctx, JSValueConst exports, rt_class *type);

/* Makes an instance and sets `*self`, a pointer to a pointer, to its zeroed structure. From C, pass
 * JS_UNDEFINED as `new_target`; the class need not have been exported. */
JSValue rt_object_new(JSContext *ctx, rt_class *type, JSValueConst new_target, void *self);

/* The structure of an instance of `type` or a subclass. Otherwise throws a TypeError. */
void *rt_unwrap(JSContext *ctx, JSValueConst value, const rt_class *type);

/* The same, but returns NULL without throwing. */
void *rt_try_unwrap(JSValueConst value, const rt_class *type);

/* Whether that other object is among the fields that its class marks. */
bool rt_object_holds(JSContext *ctx, JSValueConst object, JSValueConst value);

#endif
