/* The Certificate class: parses an X.509 certificate, and checks it against names and keys. */
#include "bind/crypto/private.h"
#include "bind/openssl/x509.h"

typedef struct {
  X509 *x509;
} certificate;

static rt_class certificate_class;

static int no_passphrase(char *out, int room, int verify, void *data) {
  return -1;
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  rt_bytes data;
  certificate *self;
  JSValue object = rt_object_new(ctx, &certificate_class, new_target, &self);
  if (JS_IsException(object) || rt_to_bytes(ctx, argv[0], &data) < 0)
    return rt_unless_failed(ctx, object, true);
  BIO *source = libcrypto.BIO_new_mem_buf(data.data, data.length);
  const uint8_t *der = data.data;
  if (source != NULL)
    self->x509 = libcrypto.PEM_read_bio_X509(source, NULL, no_passphrase, NULL);
  if (self->x509 == NULL)
    self->x509 = libcrypto.d2i_X509(NULL, &der, data.length);
  libcrypto.BIO_free(source);
  if (self->x509 == NULL)
    rt_openssl_throw(ctx, "Failed to parse the certificate");
  libcrypto.ERR_clear_error();
  return rt_unless_failed(ctx, object, self->x509 == NULL);
}

static JSValue print(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv, int field) {
  certificate *self = rt_unwrap(ctx, object, &certificate_class);
  JSValue result = self ? rt_x509_print(ctx, self->x509, field) : JS_EXCEPTION;
  libcrypto.ERR_clear_error();
  return result;
}

static JSValue check_host(JSContext *ctx, X509 *x509, const char *name, unsigned flags) {
  char *matched = NULL;
  bool matches = libcrypto.X509_check_host(x509, name, 0, flags, &matched) == 1;
  JSValue result = matches ? rt_string_from_cstring(ctx, matched ? matched : name) : JS_UNDEFINED;
  libcrypto.OPENSSL_free(matched);
  return result;
}

enum {
  PUBLIC_KEY,
  IS_AUTHORITY,
  ALT_NAMES,
  SIGNED_BY,
  ISSUED_BY,
  CHECK_HOST,
  CHECK_EMAIL,
  CHECK_IP
};

static JSValue check_name(JSContext *ctx, X509 *x509, JSValueConst *argv, int question) {
  uint32_t flags;
  const char *name = rt_to_uint32(ctx, argv[1], &flags) < 0 ? NULL : rt_to_cstring(ctx, argv[0]);
  if (name == NULL)
    return JS_EXCEPTION;
  JSValue result = JS_UNDEFINED;
  if (question == CHECK_HOST) {
    result = check_host(ctx, x509, name, flags);
  } else if ((question == CHECK_IP ? libcrypto.X509_check_ip_asc(x509, name, flags)
                                   : libcrypto.X509_check_email(x509, name, 0, flags)) == 1) {
    result = JS_DupValue(ctx, argv[0]);
  }
  JS_FreeCString(ctx, name);
  return result;
}

static JSValue answer(JSContext *ctx, X509 *x509, JSValueConst *argv, int question) {
  switch (question) {
  case PUBLIC_KEY: return crypto_new_key(ctx, libcrypto.X509_get_pubkey(x509));
  case IS_AUTHORITY: return JS_NewBool(ctx, libcrypto.X509_check_ca(x509) == 1);
  case ALT_NAMES: return rt_x509_alt_names(ctx, x509);
  case SIGNED_BY: {
    EVP_PKEY *key = crypto_to_key(ctx, argv[0]);
    return key ? JS_NewBool(ctx, libcrypto.X509_verify(x509, key) > 0) : JS_EXCEPTION;
  }
  case ISSUED_BY: {
    certificate *issuer = rt_unwrap(ctx, argv[0], &certificate_class);
    return issuer ? JS_NewBool(ctx, libcrypto.X509_check_issued(issuer->x509, x509) == X509_V_OK)
                  : JS_EXCEPTION;
  }
  default: return check_name(ctx, x509, argv, question);
  }
}

static JSValue ask(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv,
                   int question) {
  certificate *self = rt_unwrap(ctx, object, &certificate_class);
  JSValue result = self ? answer(ctx, self->x509, argv, question) : JS_EXCEPTION;
  libcrypto.ERR_clear_error();
  return result;
}

static void finalize(JSRuntime *engine, void *self) {
  libcrypto.X509_free(((certificate *)self)->x509);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_MAGIC_DEF("pem", 0, print, RT_X509_PEM),
    JS_CFUNC_MAGIC_DEF("subject", 0, print, RT_X509_SUBJECT),
    JS_CFUNC_MAGIC_DEF("issuer", 0, print, RT_X509_ISSUER),
    JS_CFUNC_MAGIC_DEF("validFrom", 0, print, RT_X509_VALID_FROM),
    JS_CFUNC_MAGIC_DEF("validTo", 0, print, RT_X509_VALID_TO),
    JS_CFUNC_MAGIC_DEF("serialNumber", 0, print, RT_X509_SERIAL_NUMBER),
    JS_CFUNC_MAGIC_DEF("publicKey", 0, ask, PUBLIC_KEY),
    JS_CFUNC_MAGIC_DEF("isAuthority", 0, ask, IS_AUTHORITY),
    JS_CFUNC_MAGIC_DEF("altNames", 0, ask, ALT_NAMES),
    JS_CFUNC_MAGIC_DEF("signedBy", 1, ask, SIGNED_BY),
    JS_CFUNC_MAGIC_DEF("issuedBy", 1, ask, ISSUED_BY),
    JS_CFUNC_MAGIC_DEF("checkHost", 2, ask, CHECK_HOST),
    JS_CFUNC_MAGIC_DEF("checkEmail", 2, ask, CHECK_EMAIL),
    JS_CFUNC_MAGIC_DEF("checkIP", 2, ask, CHECK_IP),
};

static rt_class certificate_class = {
    .name = "Certificate",
    .size = sizeof(certificate),
    .construct = construct,
    .construct_length = 1,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .finalize = finalize,
};

int crypto_export_certificates(JSContext *ctx, JSValueConst exports) {
  return rt_class_export(ctx, exports, &certificate_class);
}
