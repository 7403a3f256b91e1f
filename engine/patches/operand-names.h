// Replaces the TypeError of the instruction that ends at `pc`, if V8 would name its operand.
static no_inline void name_failed_operand(JSContext *ctx, const JSFunctionBytecode *code,
                                          const uint8_t *pc, const JSValue *sp);
