#include <string.h>

#include "bind/crypto/private.h"

struct libcrypto libcrypto;

unsigned long crypto_take_error(void) {
  unsigned long error = libcrypto.ERR_get_error();
  libcrypto.ERR_clear_error();
  return error;
}

typedef struct {
  JSContext *ctx;
  JSValue names;
  uint32_t count;
  bool failed;
} name_list;

static void add_name(name_list *list, const char *name) {
  list->failed = list->failed ||
                 rt_set_index(list->ctx, list->names, list->count++, JS_NewString(list->ctx, name));
}

static void add_digest(const EVP_MD *algorithm, const char *name, const char *target, void *list) {
  add_name(list, name);
}

static void add_cipher(const EVP_CIPHER *algorithm, const char *name, const char *target,
                       void *list) {
  add_name(list, name);
}

static JSValue names(JSContext *ctx, JSValueConst unused, int argc, JSValueConst *argv) {
  const char *kind = rt_to_cstring(ctx, argv[0]);
  if (kind == NULL)
    return JS_EXCEPTION;
  name_list list = {.ctx = ctx, .names = JS_NewArray(ctx)};
  if (strcmp(kind, "digest") == 0) {
    libcrypto.EVP_MD_do_all_sorted(add_digest, &list);
  } else if (strcmp(kind, "cipher") == 0) {
    libcrypto.EVP_CIPHER_do_all_sorted(add_cipher, &list);
  } else {
    EC_builtin_curve curves[128];
    size_t count = libcrypto.EC_get_builtin_curves(curves, RT_COUNT(curves));
    for (size_t i = 0; i < count && i < RT_COUNT(curves); i++)
      add_name(&list, libcrypto.OBJ_nid2sn(curves[i].nid));
  }
  JS_FreeCString(ctx, kind);
  return rt_unless_failed(ctx, list.names, list.failed);
}

static JSValue version(JSContext *ctx, JSValueConst unused, int argc, JSValueConst *argv) {
  return JS_NewInt64(ctx, libcrypto.OpenSSL_version_num());
}

static JSValue load_legacy_provider(JSContext *ctx, JSValueConst unused, int argc,
                                    JSValueConst *argv) {
  return JS_NewBool(ctx, libcrypto.OSSL_PROVIDER_try_load(NULL, "legacy", true) != NULL);
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("loadLegacyProvider", 0, load_legacy_provider),
    JS_CFUNC_DEF("names", 1, names),
    JS_CFUNC_DEF("version", 0, version),
};

int rt_bind_crypto(JSContext *ctx, JSValue exports) {
  if (rt_openssl_load(ctx, RT_LIBCRYPTO, LIBCRYPTO_FUNCTIONS(RT_OPENSSL_NAME), &libcrypto) < 0)
    return -1;
  /* Pool threads may still be inside the library when the process exits. */
  libcrypto.OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, NULL);
  bool failed = crypto_export_digests(ctx, exports) < 0 ||
                crypto_export_ciphers(ctx, exports) < 0 || crypto_export_keys(ctx, exports) < 0 ||
                crypto_export_certificates(ctx, exports) < 0 ||
                crypto_export_jobs(ctx, exports) < 0;
  return failed ? -1 : RT_EXPORT(ctx, exports, functions);
}
