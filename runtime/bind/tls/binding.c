#include "bind/tls/private.h"

struct tls_library openssl;

static JSValue cipher_names(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  tls_context *context = rt_unwrap(ctx, argv[0], &tls_context_class);
  if (context == NULL)
    return JS_EXCEPTION;
  STACK_OF(SSL_CIPHER) *ciphers = openssl.SSL_CTX_get_ciphers(context->ssl);
  JSValue list = JS_NewArray(ctx);
  bool failed = false;
  for (int i = 0; i < TLS_STACK_COUNT(ciphers) && !failed; i++) {
    const char *name = openssl.SSL_CIPHER_get_name(TLS_STACK_ITEM(ciphers, i));
    failed = rt_set_index(ctx, list, (uint32_t)i, JS_NewString(ctx, name));
  }
  return rt_unless_failed(ctx, list, failed);
}

static JSValue roots_file(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  return rt_string_from_cstring(ctx, tls_roots_file());
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("cipherNames", 1, cipher_names),
    JS_CFUNC_DEF("rootsFile", 0, roots_file),
    JS_PROP_INT32_DEF("SSL_VERIFY_PEER", SSL_VERIFY_PEER, JS_PROP_ENUMERABLE),
    JS_PROP_INT32_DEF("SSL_VERIFY_FAIL_IF_NO_PEER_CERT", SSL_VERIFY_FAIL_IF_NO_PEER_CERT,
                      JS_PROP_ENUMERABLE),
};

int rt_bind_tls(JSContext *ctx, JSValue exports) {
  if (rt_openssl_load(ctx, RT_LIBSSL, TLS_FUNCTIONS(RT_OPENSSL_NAME), &openssl) < 0 ||
      rt_class_export(ctx, exports, &tls_context_class) < 0 ||
      tls_export_session(ctx, exports) < 0) {
    return -1;
  }
  return RT_EXPORT(ctx, exports, functions);
}
