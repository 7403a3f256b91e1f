#define RT_OPENSSL_LOADER
#include "bind/crypto/library.h"

#include <ctype.h>
#include <dlfcn.h>
#include <string.h>

struct rt_openssl rt_openssl;

int rt_openssl_load(JSContext *ctx) {
#define NAME(name) #name "\0"
  static const char names[] = RT_OPENSSL_FUNCTIONS(NAME);
  static bool loaded;
  if (loaded)
    return 0;
  void *library = dlopen("libssl.so.3", RTLD_LAZY | RTLD_LOCAL);
  char *slot = (char *)&rt_openssl;
  for (const char *name = names; *name; name += strlen(name) + 1, slot += sizeof(void *)) {
    void *function = library ? dlsym(library, name) : NULL;
    if (function == NULL) {
      rt_throw(ctx, RT_ERROR, "ERR_NO_CRYPTO", "OpenSSL 3 could not be loaded: %s", dlerror());
      return -1;
    }
    memcpy(slot, &function, sizeof function);
  }
  /* Pool threads may still be inside the library when the process exits. */
  rt_openssl.fn_OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, NULL);
  loaded = true;
  return 0;
}

#include <openssl_redirections.h>

unsigned long rt_openssl_take_error(void) {
  unsigned long error = ERR_get_error();
  ERR_clear_error();
  return error;
}

static const char *code_prefix(unsigned long error) {
  switch (ERR_GET_LIB(error)) {
  case ERR_LIB_SSL: return "SSL_";
  case ERR_LIB_ASN1: return "OSSL_ASN1_";
  case ERR_LIB_BN: return "OSSL_BN_";
  case ERR_LIB_CRYPTO: return "OSSL_CRYPTO_";
  case ERR_LIB_DH: return "OSSL_DH_";
  case ERR_LIB_EC: return "OSSL_EC_";
  case ERR_LIB_EVP: return "OSSL_EVP_";
  case ERR_LIB_PEM: return "OSSL_PEM_";
  case ERR_LIB_RSA: return "OSSL_RSA_";
  case ERR_LIB_X509: return "OSSL_X509_";
  default: return "OSSL_";
  }
}

JSValue rt_openssl_error(JSContext *ctx, unsigned long error, const char *fallback) {
  const char *reason = error ? ERR_reason_error_string(error) : NULL;
  if (reason == NULL)
    return rt_error(ctx, RT_ERROR, NULL, "%s", fallback);
  char message[256], code[128];
  ERR_error_string_n(error, message, sizeof message);
  snprintf(code, sizeof code, "ERR_%s%s", code_prefix(error), reason);
  for (char *at = code; *at; at++)
    *at = *at == ' ' ? '_' : toupper((unsigned char)*at);
  const char *library = ERR_lib_error_string(error);
  JSValue result = rt_error(ctx, RT_ERROR, NULL, "%s", message);
  return rt_unless_failed(ctx, result,
                          (library && rt_set(ctx, result, "library", JS_NewString(ctx, library))) ||
                              rt_set(ctx, result, "reason", JS_NewString(ctx, reason)) ||
                              rt_set(ctx, result, "code", JS_NewString(ctx, code)));
}

JSValue rt_openssl_throw(JSContext *ctx, const char *fallback) {
  JSValue error = rt_openssl_error(ctx, rt_openssl_take_error(), fallback);
  return JS_IsException(error) ? error : JS_Throw(ctx, error);
}
