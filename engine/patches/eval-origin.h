static JSValue evaluate_with_origin(JSContext *ctx, JSValueConst receiver, const char *source,
                                    size_t length, int flags, int scope);
// "eval at ...", if the script's name is that of evaluated code; else null.
static const char *eval_origin_in(const char *script);
// The name that the code gave itself, which follows its origin; else null.
static const char *source_url_in(const char *origin, int *origin_length);
