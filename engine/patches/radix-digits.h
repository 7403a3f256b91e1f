static JSValue number_in_radix(JSContext *ctx, double number, int radix);
