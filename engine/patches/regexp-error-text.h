static void throw_invalid_regexp(JSContext *ctx, JSValueConst pattern, int flags,
                                 const char *reason);
static JSValue throw_invalid_regexp_flags(JSContext *ctx, JSValueConst flags);
