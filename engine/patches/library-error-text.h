static void define_message(JSContext *ctx, JSValueConst error, const char *text);
