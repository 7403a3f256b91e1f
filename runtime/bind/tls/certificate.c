/* The facts of a certificate. Names stay apart from each other, so that none can pose as two. */
#include "bind/tls/private.h"

/* Takes both. */
static JSValue pair(JSContext *ctx, JSValue first, JSValue second) {
  JSValue array = JS_NewArray(ctx);
  int failed = rt_set_index(ctx, array, 0, first);
  failed |= rt_set_index(ctx, array, 1, second);
  return rt_unless_failed(ctx, array, failed);
}

static JSValue bytes_of(JSContext *ctx, const ASN1_STRING *string) {
  int length = string != NULL ? openssl.ASN1_STRING_length(string) : 0;
  const void *data = length > 0 ? (const void *)openssl.ASN1_STRING_get0_data(string) : "";
  return rt_buffer_copy(ctx, data, (size_t)length);
}

static JSValue identifier(JSContext *ctx, const ASN1_OBJECT *object, bool by_name) {
  char digits[128] = "";
  int known = by_name ? openssl.OBJ_obj2nid(object) : NID_undef;
  if (known == NID_undef)
    openssl.OBJ_obj2txt(digits, sizeof digits, object, 1);
  return JS_NewString(ctx, known != NID_undef ? openssl.OBJ_nid2sn(known) : digits);
}

static JSValue describe_name(JSContext *ctx, const X509_NAME *name) {
  JSValue list = JS_NewArray(ctx);
  bool failed = false;
  for (int i = 0; i < openssl.X509_NAME_entry_count(name) && !failed; i++) {
    const X509_NAME_ENTRY *entry = openssl.X509_NAME_get_entry(name, i);
    unsigned char *text = NULL;
    int length = openssl.ASN1_STRING_to_UTF8(&text, openssl.X509_NAME_ENTRY_get_data(entry));
    JSValue value =
        length > 0 ? rt_string_from_utf8(ctx, text, (size_t)length) : JS_NewString(ctx, "");
    openssl.OPENSSL_free(text);
    JSValue key = identifier(ctx, openssl.X509_NAME_ENTRY_get_object(entry), true);
    failed = rt_set_index(ctx, list, (uint32_t)i, pair(ctx, key, value));
  }
  return rt_unless_failed(ctx, list, failed);
}

static JSValue describe_alt_names(JSContext *ctx, const X509 *certificate) {
  GENERAL_NAMES *names = openssl.X509_get_ext_d2i(certificate, NID_subject_alt_name, NULL, NULL);
  JSValue list = JS_NewArray(ctx);
  bool failed = false;
  for (int i = 0; i < TLS_STACK_COUNT(names) && !failed; i++) {
    const GENERAL_NAME *name = TLS_STACK_ITEM(names, i);
    int type = name->type;
    bool plain = type == GEN_DNS || type == GEN_EMAIL || type == GEN_URI || type == GEN_IPADD;
    failed =
        rt_set_index(ctx, list, (uint32_t)i,
                     pair(ctx, JS_NewInt32(ctx, type), bytes_of(ctx, plain ? name->d.ia5 : NULL)));
  }
  openssl.GENERAL_NAMES_free(names);
  return rt_unless_failed(ctx, list, failed);
}

static JSValue describe_usage(JSContext *ctx, const X509 *certificate) {
  EXTENDED_KEY_USAGE *usage = openssl.X509_get_ext_d2i(certificate, NID_ext_key_usage, NULL, NULL);
  JSValue list = JS_NewArray(ctx);
  bool failed = false;
  for (int i = 0; i < TLS_STACK_COUNT(usage) && !failed; i++) {
    failed = rt_set_index(ctx, list, (uint32_t)i, identifier(ctx, TLS_STACK_ITEM(usage, i), false));
  }
  openssl.EXTENDED_KEY_USAGE_free(usage);
  return rt_unless_failed(ctx, list, failed);
}

static JSValue describe_time(JSContext *ctx, const ASN1_TIME *time) {
  char text[64];
  BIO *output = openssl.BIO_new(openssl.BIO_s_mem());
  int length = output != NULL && openssl.ASN1_TIME_print(output, time)
                   ? openssl.BIO_read(output, text, sizeof text)
                   : 0;
  openssl.BIO_free(output);
  return rt_string_from_latin1(ctx, text, length > 0 ? (size_t)length : 0);
}

static JSValue encode_certificate(JSContext *ctx, const X509 *certificate) {
  unsigned char *der = NULL;
  int length = openssl.i2d_X509(certificate, &der);
  return tls_take_der(ctx, der, length);
}

static JSValue encode_key(JSContext *ctx, const EVP_PKEY *key) {
  unsigned char *der = NULL;
  int length = openssl.i2d_PUBKEY(key, &der);
  return tls_take_der(ctx, der, length);
}

JSValue tls_describe_certificate(JSContext *ctx, X509 *certificate) {
  const EVP_PKEY *key = openssl.X509_get0_pubkey(certificate);
  JSValue facts = JS_NewObject(ctx);
  bool failed =
      rt_set(ctx, facts, "subject",
             describe_name(ctx, openssl.X509_get_subject_name(certificate))) ||
      rt_set(ctx, facts, "issuer", describe_name(ctx, openssl.X509_get_issuer_name(certificate))) ||
      rt_set(ctx, facts, "altNames", describe_alt_names(ctx, certificate)) ||
      rt_set(ctx, facts, "extendedUsage", describe_usage(ctx, certificate)) ||
      rt_set(ctx, facts, "ca", JS_NewBool(ctx, openssl.X509_check_ca(certificate) == 1)) ||
      rt_set(ctx, facts, "bits", JS_NewInt32(ctx, openssl.EVP_PKEY_get_bits(key))) ||
      rt_set(ctx, facts, "pubkey", encode_key(ctx, key)) ||
      rt_set(ctx, facts, "valid_from",
             describe_time(ctx, openssl.X509_get0_notBefore(certificate))) ||
      rt_set(ctx, facts, "valid_to", describe_time(ctx, openssl.X509_get0_notAfter(certificate))) ||
      rt_set(ctx, facts, "serialNumber",
             bytes_of(ctx, openssl.X509_get0_serialNumber(certificate))) ||
      rt_set(ctx, facts, "raw", encode_certificate(ctx, certificate));
  return rt_unless_failed(ctx, facts, failed);
}
