#include "bind/openssl/x509.h"

#include <openssl/ec.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "bind/openssl/library.h"
#include "core/runtime.h"

/* clang-format off */
#define X509_FUNCTIONS(X) \
  X(ASN1_STRING_get0_data) X(ASN1_STRING_length) X(ASN1_STRING_to_UTF8) X(ASN1_TIME_print) \
  X(BIO_ctrl) X(BIO_free) X(BIO_new) X(BIO_s_mem) X(CRYPTO_free) X(EVP_PKEY_get_bits) \
  X(EXTENDED_KEY_USAGE_free) X(GENERAL_NAMES_free) X(OBJ_nid2sn) X(OBJ_obj2nid) X(OBJ_obj2txt) \
  X(OPENSSL_sk_num) X(OPENSSL_sk_value) X(PEM_write_bio_X509) X(X509_NAME_ENTRY_get_data) \
  X(X509_NAME_ENTRY_get_object) X(X509_NAME_entry_count) X(X509_NAME_get_entry) \
  X(X509_NAME_print_ex) X(X509_check_ca) X(X509_get0_notAfter) X(X509_get0_notBefore) \
  X(X509_get0_pubkey) X(X509_get0_serialNumber) X(X509_get_ext_d2i) X(X509_get_issuer_name) \
  X(X509_get_subject_name) X(i2a_ASN1_INTEGER) X(i2d_PUBKEY) X(i2d_X509) \
  X(BN_bn2hex) X(BN_free) X(EC_curve_nid2nist) X(EVP_PKEY_get_bn_param) \
  X(EVP_PKEY_get_group_name) X(EVP_PKEY_is_a) X(OBJ_sn2nid) X(X509_get0_pubkey_bitstr)
/* clang-format on */

static struct { X509_FUNCTIONS(RT_OPENSSL_POINTER) } lib;

/* OpenSSL's own stack macros would need the library at link time. */
#define STACK_COUNT(stack) lib.OPENSSL_sk_num((const OPENSSL_STACK *)(stack))
#define STACK_ITEM(stack, index) lib.OPENSSL_sk_value((const OPENSSL_STACK *)(stack), index)

static int load(JSContext *ctx) {
  static _Thread_local bool is_loaded;
  if (!is_loaded)
    is_loaded = rt_openssl_load(ctx, RT_LIBCRYPTO, X509_FUNCTIONS(RT_OPENSSL_NAME), &lib) == 0;
  return is_loaded ? 0 : -1;
}

/* Takes both. */
static JSValue pair(JSContext *ctx, JSValue first, JSValue second) {
  JSValue array = JS_NewArray(ctx);
  int failed = rt_set_index(ctx, array, 0, first);
  failed |= rt_set_index(ctx, array, 1, second);
  return rt_unless_failed(ctx, array, failed);
}

static JSValue bytes_of(JSContext *ctx, const ASN1_STRING *string) {
  int length = string != NULL ? lib.ASN1_STRING_length(string) : 0;
  const void *data = length > 0 ? (const void *)lib.ASN1_STRING_get0_data(string) : "";
  return rt_buffer_copy(ctx, data, (size_t)length);
}

static JSValue identifier(JSContext *ctx, const ASN1_OBJECT *object, bool by_name) {
  char digits[128] = "";
  int known = by_name ? lib.OBJ_obj2nid(object) : NID_undef;
  if (known == NID_undef)
    lib.OBJ_obj2txt(digits, sizeof digits, object, 1);
  return JS_NewString(ctx, known != NID_undef ? lib.OBJ_nid2sn(known) : digits);
}

static JSValue describe_name(JSContext *ctx, const X509_NAME *name) {
  JSValue list = JS_NewArray(ctx);
  bool failed = false;
  for (int i = 0; i < lib.X509_NAME_entry_count(name) && !failed; i++) {
    const X509_NAME_ENTRY *entry = lib.X509_NAME_get_entry(name, i);
    unsigned char *text = NULL;
    int length = lib.ASN1_STRING_to_UTF8(&text, lib.X509_NAME_ENTRY_get_data(entry));
    JSValue value =
        length > 0 ? rt_string_from_utf8(ctx, text, (size_t)length) : JS_NewString(ctx, "");
    lib.OPENSSL_free(text);
    JSValue key = identifier(ctx, lib.X509_NAME_ENTRY_get_object(entry), true);
    failed = rt_set_index(ctx, list, (uint32_t)i, pair(ctx, key, value));
  }
  return rt_unless_failed(ctx, list, failed);
}

JSValue rt_x509_alt_names(JSContext *ctx, const X509 *certificate) {
  if (load(ctx) < 0)
    return JS_EXCEPTION;
  GENERAL_NAMES *names = lib.X509_get_ext_d2i(certificate, NID_subject_alt_name, NULL, NULL);
  JSValue list = JS_NewArray(ctx);
  bool failed = false;
  for (int i = 0; i < STACK_COUNT(names) && !failed; i++) {
    const GENERAL_NAME *name = STACK_ITEM(names, i);
    int type = name->type;
    bool plain = type == GEN_DNS || type == GEN_EMAIL || type == GEN_URI || type == GEN_IPADD;
    failed =
        rt_set_index(ctx, list, (uint32_t)i,
                     pair(ctx, JS_NewInt32(ctx, type), bytes_of(ctx, plain ? name->d.ia5 : NULL)));
  }
  lib.GENERAL_NAMES_free(names);
  return rt_unless_failed(ctx, list, failed);
}

static JSValue describe_usage(JSContext *ctx, const X509 *certificate) {
  EXTENDED_KEY_USAGE *usage = lib.X509_get_ext_d2i(certificate, NID_ext_key_usage, NULL, NULL);
  JSValue list = JS_NewArray(ctx);
  bool failed = false;
  for (int i = 0; i < STACK_COUNT(usage) && !failed; i++) {
    failed = rt_set_index(ctx, list, (uint32_t)i, identifier(ctx, STACK_ITEM(usage, i), false));
  }
  lib.EXTENDED_KEY_USAGE_free(usage);
  return rt_unless_failed(ctx, list, failed);
}

JSValue rt_x509_print(JSContext *ctx, const X509 *certificate, rt_x509_field field) {
  const unsigned long name_style = ASN1_STRFLGS_ESC_2253 | ASN1_STRFLGS_ESC_CTRL |
                                   ASN1_STRFLGS_UTF8_CONVERT | XN_FLAG_SEP_MULTILINE |
                                   XN_FLAG_FN_SN;
  if (load(ctx) < 0)
    return JS_EXCEPTION;
  BIO *out = lib.BIO_new(lib.BIO_s_mem());
  if (out == NULL)
    return JS_ThrowOutOfMemory(ctx);
  switch (field) {
  case RT_X509_PEM: lib.PEM_write_bio_X509(out, certificate); break;
  case RT_X509_SUBJECT:
    lib.X509_NAME_print_ex(out, lib.X509_get_subject_name(certificate), 0, name_style);
    break;
  case RT_X509_ISSUER:
    lib.X509_NAME_print_ex(out, lib.X509_get_issuer_name(certificate), 0, name_style);
    break;
  case RT_X509_VALID_FROM: lib.ASN1_TIME_print(out, lib.X509_get0_notBefore(certificate)); break;
  case RT_X509_VALID_TO: lib.ASN1_TIME_print(out, lib.X509_get0_notAfter(certificate)); break;
  case RT_X509_SERIAL_NUMBER:
    lib.i2a_ASN1_INTEGER(out, lib.X509_get0_serialNumber(certificate));
    break;
  }
  char *text;
  long length = lib.BIO_get_mem_data(out, &text);
  JSValue result = length > 0 ? rt_string_from_utf8(ctx, text, length) : JS_UNDEFINED;
  lib.BIO_free(out);
  return result;
}

static JSValue encode_certificate(JSContext *ctx, const X509 *certificate) {
  unsigned char *der = NULL;
  int length = lib.i2d_X509(certificate, &der);
  return rt_openssl_take_der(ctx, der, length);
}

static JSValue encode_key(JSContext *ctx, const EVP_PKEY *key) {
  unsigned char *der = NULL;
  int length = lib.i2d_PUBKEY(key, &der);
  return rt_openssl_take_der(ctx, der, length);
}

static JSValue hex_parameter(JSContext *ctx, const EVP_PKEY *key, const char *name) {
  BIGNUM *number = NULL;
  char *hex = lib.EVP_PKEY_get_bn_param(key, name, &number) ? lib.BN_bn2hex(number) : NULL;
  JSValue text = JS_NewString(ctx, hex != NULL ? hex + (hex[0] == '0') : "");
  lib.OPENSSL_free(hex);
  lib.BN_free(number);
  return text;
}

/* Returns whether it failed. */
static bool describe_key(JSContext *ctx, JSValueConst facts, const X509 *certificate) {
  const EVP_PKEY *key = lib.X509_get0_pubkey(certificate);
  if (key == NULL)
    return false;
  if (lib.EVP_PKEY_is_a(key, "RSA") || lib.EVP_PKEY_is_a(key, "RSA-PSS")) {
    return rt_set(ctx, facts, "modulus", hex_parameter(ctx, key, "n")) ||
           rt_set(ctx, facts, "bits", JS_NewInt32(ctx, lib.EVP_PKEY_get_bits(key))) ||
           rt_set(ctx, facts, "exponent", hex_parameter(ctx, key, "e")) ||
           rt_set(ctx, facts, "pubkey", encode_key(ctx, key));
  }
  char curve[64];
  if (!lib.EVP_PKEY_is_a(key, "EC") || !lib.EVP_PKEY_get_group_name(key, curve, sizeof curve, NULL))
    return false;
  const char *nist = lib.EC_curve_nid2nist(lib.OBJ_sn2nid(curve));
  return rt_set(ctx, facts, "bits", JS_NewInt32(ctx, lib.EVP_PKEY_get_bits(key))) ||
         rt_set(ctx, facts, "pubkey", bytes_of(ctx, lib.X509_get0_pubkey_bitstr(certificate))) ||
         rt_set(ctx, facts, "asn1Curve", JS_NewString(ctx, curve)) ||
         (nist != NULL && rt_set(ctx, facts, "nistCurve", JS_NewString(ctx, nist)));
}

JSValue rt_x509_describe(JSContext *ctx, X509 *certificate) {
  if (load(ctx) < 0)
    return JS_EXCEPTION;
  JSValue facts = JS_NewObject(ctx);
  bool failed =
      rt_set(ctx, facts, "subject", describe_name(ctx, lib.X509_get_subject_name(certificate))) ||
      rt_set(ctx, facts, "issuer", describe_name(ctx, lib.X509_get_issuer_name(certificate))) ||
      rt_set(ctx, facts, "altNames", rt_x509_alt_names(ctx, certificate)) ||
      rt_set(ctx, facts, "extendedUsage", describe_usage(ctx, certificate)) ||
      rt_set(ctx, facts, "ca", JS_NewBool(ctx, lib.X509_check_ca(certificate) == 1)) ||
      describe_key(ctx, facts, certificate) ||
      rt_set(ctx, facts, "valid_from", rt_x509_print(ctx, certificate, RT_X509_VALID_FROM)) ||
      rt_set(ctx, facts, "valid_to", rt_x509_print(ctx, certificate, RT_X509_VALID_TO)) ||
      rt_set(ctx, facts, "serialNumber", bytes_of(ctx, lib.X509_get0_serialNumber(certificate))) ||
      rt_set(ctx, facts, "raw", encode_certificate(ctx, certificate));
  return rt_unless_failed(ctx, facts, failed);
}
