#include "bind/openssl/library.h"

#include <ctype.h>
#include <dlfcn.h>
#include <openssl/err.h>
#include <stdio.h>
#include <string.h>

#include "core/runtime.h"

#define OWN_FUNCTIONS(X)                                                                           \
  X(CRYPTO_free)                                                                                   \
  X(ERR_get_error)                                                                                 \
  X(ERR_clear_error) X(ERR_error_string_n) X(ERR_lib_error_string) X(ERR_reason_error_string)

static struct { OWN_FUNCTIONS(RT_OPENSSL_POINTER) } lib;

static int resolve(void *library, const char *names, char *table) {
  for (; *names != '\0'; names += strlen(names) + 1, table += sizeof(void *)) {
    void *function = dlsym(library, names);
    if (function == NULL)
      return -1;
    /* Another thread may be calling through a table that it has filled. */
    if (memcmp(table, &function, sizeof function) != 0)
      memcpy(table, &function, sizeof function);
  }
  return 0;
}

int rt_openssl_load(JSContext *ctx, const char *library, const char *names, void *table) {
  void *loaded = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  bool is_whole = loaded != NULL &&
                  resolve(loaded, OWN_FUNCTIONS(RT_OPENSSL_NAME), (char *)&lib) == 0 &&
                  resolve(loaded, names, table) == 0;
  pthread_mutex_unlock(&lock);
  if (is_whole)
    return 0;
  rt_throw(ctx, RT_ERROR, "ERR_NO_CRYPTO", "OpenSSL 3 is needed, and could not be loaded: %s",
           dlerror());
  return -1;
}

static const char *code_prefix(unsigned long error) {
  switch (ERR_GET_LIB(error)) {
  case ERR_LIB_SSL: return "SSL";
  case ERR_LIB_PEM: return "OSSL_PEM";
  case ERR_LIB_X509: return "OSSL_X509";
  case ERR_LIB_EVP: return "OSSL_EVP";
  case ERR_LIB_RSA: return "OSSL_RSA";
  case ERR_LIB_CRYPTO: return "OSSL_CRYPTO";
  case ERR_LIB_EC: return "OSSL_EC";
  case ERR_LIB_ASN1: return "OSSL_ASN1";
  default: return "OSSL";
  }
}

JSValue rt_openssl_error(JSContext *ctx, unsigned long error, const char *fallback) {
  const char *reason = lib.ERR_reason_error_string(error);
  const char *library = lib.ERR_lib_error_string(error);
  if (error == 0 || reason == NULL || library == NULL)
    return rt_error(ctx, RT_ERROR, NULL, "%s", fallback);
  char message[256];
  char code[128];
  lib.ERR_error_string_n(error, message, sizeof message);
  snprintf(code, sizeof code, "ERR_%s_%s", code_prefix(error), reason);
  for (char *c = code; *c != '\0'; c++)
    *c = (char)(*c == ' ' ? '_' : toupper(*c));
  JSValue thrown = rt_error(ctx, RT_ERROR, NULL, "%s", message);
  bool failed = rt_set(ctx, thrown, "library", JS_NewString(ctx, library)) ||
                rt_set(ctx, thrown, "reason", JS_NewString(ctx, reason)) ||
                rt_set(ctx, thrown, "code", JS_NewString(ctx, code));
  return rt_unless_failed(ctx, thrown, failed);
}

JSValue rt_openssl_throw(JSContext *ctx, const char *fallback) {
  JSValue error = rt_openssl_error(ctx, lib.ERR_get_error(), fallback);
  lib.ERR_clear_error();
  return JS_IsException(error) ? error : JS_Throw(ctx, error);
}

JSValue rt_openssl_take_der(JSContext *ctx, unsigned char *der, int length) {
  JSValue buffer = length > 0 ? rt_buffer_copy(ctx, der, (size_t)length) : JS_UNDEFINED;
  lib.OPENSSL_free(der);
  return buffer;
}
