/* The Context class: the certificates, keys, trust and settings that sessions share. */
#include <limits.h>

#include "bind/tls/private.h"

/* Reads from `input`; returns whether it succeeded. */
typedef bool loader(tls_context *context, BIO *input, char *passphrase);

/* Without a passphrase, OpenSSL would ask for one at the terminal. */
static char no_passphrase[] = "";

/* NULL if memory has run out. */
static X509_STORE *own_store(tls_context *context) {
  if (context->trusts_system) {
    X509_STORE *store = tls_new_system_store();
    if (store == NULL)
      return NULL;
    openssl.SSL_CTX_set_cert_store(context->ssl, store);
    context->trusts_system = false;
  }
  return openssl.SSL_CTX_get_cert_store(context->ssl);
}

static X509 *read_certificate(BIO *input) {
  return openssl.PEM_read_bio_X509_AUX(input, NULL, NULL, no_passphrase);
}

static bool load_chain(tls_context *context, BIO *input, char *passphrase) {
  X509 *certificate = read_certificate(input);
  bool ok = certificate != NULL && openssl.SSL_CTX_use_certificate(context->ssl, certificate);
  openssl.X509_free(certificate);
  while (ok && (certificate = read_certificate(input)) != NULL) {
    ok = openssl.SSL_CTX_add1_chain_cert(context->ssl, certificate);
    openssl.X509_free(certificate);
  }
  return ok;
}

static bool load_key(tls_context *context, BIO *input, char *passphrase) {
  EVP_PKEY *key = openssl.PEM_read_bio_PrivateKey(input, NULL, NULL, passphrase);
  bool ok = key != NULL && openssl.SSL_CTX_use_PrivateKey(context->ssl, key);
  openssl.EVP_PKEY_free(key);
  return ok;
}

static bool trust(tls_context *context, X509 *authority) {
  X509_STORE *store = own_store(context);
  return store != NULL && openssl.X509_STORE_add_cert(store, authority) &&
         openssl.SSL_CTX_add_client_CA(context->ssl, authority);
}

static bool load_authorities(tls_context *context, BIO *input, char *passphrase) {
  bool ok = true;
  for (X509 *authority; ok && (authority = read_certificate(input)) != NULL;) {
    ok = trust(context, authority);
    openssl.X509_free(authority);
  }
  return ok;
}

static bool load_revocations(tls_context *context, BIO *input, char *passphrase) {
  X509_STORE *store = own_store(context);
  bool ok = false;
  for (X509_CRL *list;
       store != NULL && (list = openssl.PEM_read_bio_X509_CRL(input, NULL, NULL, no_passphrase));) {
    ok = openssl.X509_STORE_add_crl(store, list);
    openssl.X509_CRL_free(list);
    if (!ok)
      break;
  }
  return ok &&
         openssl.X509_STORE_set_flags(store, X509_V_FLAG_CRL_CHECK | X509_V_FLAG_CRL_CHECK_ALL);
}

static bool load_bundle(tls_context *context, BIO *input, char *passphrase) {
  EVP_PKEY *key = NULL;
  X509 *certificate = NULL;
  STACK_OF(X509) *chain = NULL;
  PKCS12 *bundle = openssl.d2i_PKCS12_bio(input, NULL);
  bool ok = bundle != NULL &&
            openssl.PKCS12_parse(bundle, passphrase, &key, &certificate, &chain) &&
            openssl.SSL_CTX_use_certificate(context->ssl, certificate) &&
            openssl.SSL_CTX_use_PrivateKey(context->ssl, key);
  for (int i = 0; i < TLS_STACK_COUNT(chain); i++) {
    X509 *link = TLS_STACK_ITEM(chain, i);
    ok = ok && openssl.SSL_CTX_add1_chain_cert(context->ssl, link) && trust(context, link);
    openssl.X509_free(link);
  }
  openssl.OPENSSL_sk_free((OPENSSL_STACK *)chain);
  openssl.X509_free(certificate);
  openssl.EVP_PKEY_free(key);
  openssl.PKCS12_free(bundle);
  return ok;
}

static bool load_dh_group(tls_context *context, BIO *input, char *passphrase) {
  EVP_PKEY *group = openssl.PEM_read_bio_Parameters(input, NULL);
  if (group != NULL && openssl.SSL_CTX_set0_tmp_dh_pkey(context->ssl, group))
    return openssl.SSL_CTX_set_dh_auto(context->ssl, 0);
  openssl.EVP_PKEY_free(group);
  return false;
}

enum {
  CHAIN,
  KEY,
  BUNDLE,
  AUTHORITIES,
  REVOCATIONS,
  DH_GROUP
};
static loader *const loaders[] = {load_chain,       load_key,         load_bundle,
                                  load_authorities, load_revocations, load_dh_group};

static JSValue conclude(JSContext *ctx, bool ok, const char *complaint) {
  if (!ok)
    return rt_openssl_throw(ctx, complaint);
  openssl.ERR_clear_error();
  return JS_UNDEFINED;
}

static JSValue load(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int kind) {
  tls_context *context = rt_unwrap(ctx, self, &tls_context_class);
  rt_bytes bytes;
  rt_text text = {0};
  if (context == NULL)
    return JS_EXCEPTION;
  /* Programs call addCACert themselves, with text. */
  if (JS_IsString(argv[0]) ? rt_to_utf8(ctx, argv[0], &text) : rt_to_bytes(ctx, argv[0], &bytes)) {
    return JS_EXCEPTION;
  }
  if (JS_IsString(argv[0]))
    bytes = (rt_bytes){(uint8_t *)text.data, text.length};
  const char *passphrase = JS_IsUndefined(argv[1]) ? no_passphrase : rt_to_cstring(ctx, argv[1]);
  JSValue result = JS_EXCEPTION;
  if (passphrase != NULL) {
    openssl.ERR_clear_error();
    BIO *input =
        bytes.length <= INT_MAX ? openssl.BIO_new_mem_buf(bytes.data, (int)bytes.length) : NULL;
    result = conclude(ctx, input != NULL && loaders[kind](context, input, (char *)passphrase),
                      "The certificate or key could not be read");
    openssl.BIO_free(input);
  }
  if (passphrase != no_passphrase)
    JS_FreeCString(ctx, passphrase);
  rt_text_free(ctx, &text);
  return result;
}

void tls_load_roots(tls_context *context) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static X509_STORE *shared;
  if (!context->trusts_system)
    return;
  pthread_mutex_lock(&lock);
  if (shared == NULL)
    shared = tls_new_system_store();
  /* If that failed, the context's own store is empty and trusts nobody. */
  if (shared != NULL)
    openssl.SSL_CTX_set1_cert_store(context->ssl, shared);
  pthread_mutex_unlock(&lock);
}

static JSValue add_roots(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  tls_context *context = rt_unwrap(ctx, self, &tls_context_class);
  if (context == NULL)
    return JS_EXCEPTION;
  context->trusts_system = true;
  return JS_UNDEFINED;
}

static JSValue allow_partial_chain(JSContext *ctx, JSValueConst self, int argc,
                                   JSValueConst *argv) {
  tls_context *context = rt_unwrap(ctx, self, &tls_context_class);
  if (context == NULL)
    return JS_EXCEPTION;
  openssl.X509_VERIFY_PARAM_set_flags(openssl.SSL_CTX_get0_param(context->ssl),
                                      X509_V_FLAG_PARTIAL_CHAIN);
  return JS_UNDEFINED;
}

static JSValue configure(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  tls_context *context = rt_unwrap(ctx, self, &tls_context_class);
  const char *command = context != NULL ? rt_to_cstring(ctx, argv[0]) : NULL;
  const char *value = command != NULL ? rt_to_cstring(ctx, argv[1]) : NULL;
  JSValue result = JS_EXCEPTION;
  if (value != NULL) {
    SSL_CONF_CTX *settings = openssl.SSL_CONF_CTX_new();
    if (settings != NULL) {
      openssl.SSL_CONF_CTX_set_flags(settings, SSL_CONF_FLAG_FILE | SSL_CONF_FLAG_CLIENT |
                                                   SSL_CONF_FLAG_SERVER);
      openssl.SSL_CONF_CTX_set_ssl_ctx(settings, context->ssl);
    }
    result = conclude(ctx, settings != NULL && openssl.SSL_CONF_cmd(settings, command, value) > 0,
                      "OpenSSL refused a setting");
    openssl.SSL_CONF_CTX_free(settings);
  }
  JS_FreeCString(ctx, command);
  JS_FreeCString(ctx, value);
  return result;
}

static JSValue set_id(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  tls_context *context = rt_unwrap(ctx, self, &tls_context_class);
  rt_bytes id;
  if (context == NULL || rt_to_bytes(ctx, argv[0], &id) < 0)
    return JS_EXCEPTION;
  bool ok = openssl.SSL_CTX_set_session_id_context(context->ssl, id.data, (unsigned)id.length) &&
            openssl.SHA256(id.data, id.length, context->id);
  return conclude(ctx, ok, "The session id context is too long");
}

static JSValue set_timeout(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  tls_context *context = rt_unwrap(ctx, self, &tls_context_class);
  int32_t seconds;
  if (context == NULL || rt_to_int32(ctx, argv[0], &seconds) < 0)
    return JS_EXCEPTION;
  openssl.SSL_CTX_set_timeout(context->ssl, seconds);
  return JS_UNDEFINED;
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  int32_t min_version;
  int32_t max_version;
  int64_t options;
  if (rt_to_int32(ctx, argv[0], &min_version) < 0 || rt_to_int32(ctx, argv[1], &max_version) < 0 ||
      rt_to_int64(ctx, argv[2], &options) < 0) {
    return JS_EXCEPTION;
  }
  tls_context *context;
  JSValue object = rt_object_new(ctx, &tls_context_class, new_target, &context);
  if (JS_IsException(object))
    return object;
  SSL_CTX *ssl = context->ssl = openssl.SSL_CTX_new(openssl.TLS_method());
  if (ssl == NULL || !openssl.SSL_CTX_set_min_proto_version(ssl, min_version) ||
      !openssl.SSL_CTX_set_max_proto_version(ssl, max_version)) {
    JS_FreeValue(ctx, object);
    return rt_openssl_throw(ctx, "A TLS context could not be made");
  }
  /* Renegotiation lets a peer spend our CPU at will, and change its identity after the check. */
  openssl.SSL_CTX_set_options(ssl,
                              (uint64_t)options | SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_COMPRESSION);
  openssl.SSL_CTX_set_mode(ssl, SSL_MODE_RELEASE_BUFFERS);
  openssl.SSL_CTX_set_dh_auto(ssl, 1);
  openssl.SSL_CTX_set_cert_verify_callback(ssl, tls_verify_chain, NULL);
  tls_prepare_for_sessions(ssl);
  tls_prepare_for_events(ssl);
  return object;
}

static void finalize(JSRuntime *engine, void *self) {
  openssl.SSL_CTX_free(((tls_context *)self)->ssl);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_MAGIC_DEF("setCert", 2, load, CHAIN),
    JS_CFUNC_MAGIC_DEF("setKey", 2, load, KEY),
    JS_CFUNC_MAGIC_DEF("loadPKCS12", 2, load, BUNDLE),
    JS_CFUNC_MAGIC_DEF("addCACert", 2, load, AUTHORITIES),
    JS_CFUNC_MAGIC_DEF("addCRL", 2, load, REVOCATIONS),
    JS_CFUNC_MAGIC_DEF("setDHParam", 2, load, DH_GROUP),
    JS_CFUNC_DEF("allowPartialChain", 0, allow_partial_chain),
    JS_CFUNC_DEF("addRootCerts", 0, add_roots),
    JS_CFUNC_DEF("configure", 2, configure),
    JS_CFUNC_DEF("setSessionIdContext", 1, set_id),
    JS_CFUNC_DEF("setSessionTimeout", 1, set_timeout),
};

rt_class tls_context_class = {
    .name = "Context",
    .size = sizeof(tls_context),
    .construct = construct,
    .construct_length = 3,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .finalize = finalize,
};
