#define IN_LINE static inline __attribute__((always_inline))

IN_LINE JSValue js_dup(JSValueConst v);
IN_LINE int js_poll_interrupts(JSContext *ctx);
IN_LINE JSShapeProperty *find_own_property(JSProperty **ppr, JSObject *p, JSAtom atom);

IN_LINE void release_inline(JSRuntime *rt, JSValue value);
IN_LINE void assign_inline(JSRuntime *rt, JSValue *slot, JSValue value);
IN_LINE int to_bool_inline(JSContext *ctx, JSValue value);
IN_LINE JSValue atom_to_value_inline(JSContext *ctx, JSAtom atom);
IN_LINE int strict_equal_inline(JSContext *ctx, JSValue *top, bool is_negated);
IN_LINE int loose_equal_inline(JSContext *ctx, JSValue *top, bool is_negated);
IN_LINE JSValue call_inline(JSContext *ctx, JSValueConst callee, JSValueConst receiver,
                            JSValueConst new_target, int argc, JSValueConst *argv, int flags);
IN_LINE JSValue get_property_inline(JSContext *ctx, JSValueConst start, JSAtom name,
                                    JSValueConst receiver, bool must_exist);
