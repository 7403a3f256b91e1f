static JSValue new_closer(JSContext *ctx, JSValueConst iterator);
