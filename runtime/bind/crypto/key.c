/* Asymmetric keys: reading them, writing them and asking about them. */
#include <string.h>

#include "bind/crypto/private.h"

typedef struct {
  EVP_PKEY *key;
} key_object;

static rt_class key_class;

JSValue crypto_new_key(JSContext *ctx, EVP_PKEY *key) {
  if (key == NULL)
    return rt_openssl_throw(ctx, "Invalid key");
  libcrypto.ERR_clear_error(); /* decoders leave an error for each form that they tried */
  key_object *self;
  JSValue object = rt_object_new(ctx, &key_class, JS_UNDEFINED, &self);
  if (JS_IsException(object)) {
    libcrypto.EVP_PKEY_free(key);
  } else {
    self->key = key;
  }
  return object;
}

EVP_PKEY *crypto_to_key(JSContext *ctx, JSValueConst value) {
  key_object *self = rt_unwrap(ctx, value, &key_class);
  return self ? self->key : NULL;
}

/* A short name that is an argument. Anything else gives the empty one, which OpenSSL refuses. */
typedef struct {
  char text[64];
} word;

static word to_word(JSContext *ctx, JSValueConst value) {
  word result = {""};
  const char *text = JS_IsString(value) ? JS_ToCString(ctx, value) : NULL;
  if (text != NULL)
    snprintf(result.text, sizeof result.text, "%s", text);
  JS_FreeCString(ctx, text);
  return result;
}

static int to_selection(JSContext *ctx, JSValueConst value) {
  word part = to_word(ctx, value);
  if (strcmp(part.text, "private") == 0)
    return EVP_PKEY_KEYPAIR;
  return strcmp(part.text, "public") == 0 ? EVP_PKEY_PUBLIC_KEY : EVP_PKEY_KEY_PARAMETERS;
}

static int to_passphrase(JSContext *ctx, JSValueConst value, rt_bytes *passphrase) {
  *passphrase = (rt_bytes){0};
  return JS_IsUndefined(value) ? 0 : rt_to_bytes(ctx, value, passphrase);
}

/* Without this, OpenSSL would ask on the terminal. */
static int give_passphrase(char *out, int room, int verify, void *data) {
  const rt_bytes *passphrase = data;
  if (passphrase->data == NULL || passphrase->length > (size_t)room)
    return -1;
  memcpy(out, passphrase->data, passphrase->length);
  return passphrase->length;
}

static JSValue decode_key(JSContext *ctx, JSValueConst unused, int argc, JSValueConst *argv) {
  int selection = to_selection(ctx, argv[1]);
  word format = to_word(ctx, argv[2]);
  rt_bytes data, passphrase;
  if (rt_to_bytes(ctx, argv[0], &data) < 0 || to_passphrase(ctx, argv[3], &passphrase) < 0)
    return JS_EXCEPTION;
  EVP_PKEY *key = NULL;
  BIO *source = libcrypto.BIO_new_mem_buf(data.data, data.length);
  bool empty_passphrase = passphrase.data != NULL && passphrase.length == 0;
  if (source != NULL && selection == EVP_PKEY_KEYPAIR && strcmp(format.text, "pem") == 0 &&
      !empty_passphrase) {
    /* This skips the certificates and parameters that often come first in a file, but takes an
     * empty passphrase for none. */
    key = libcrypto.PEM_read_bio_PrivateKey(source, NULL, give_passphrase, &passphrase);
  } else if (source != NULL) {
    OSSL_DECODER_CTX *decoder = libcrypto.OSSL_DECODER_CTX_new_for_pkey(
        &key, format.text, NULL, NULL, selection, NULL, NULL);
    if (decoder &&
        libcrypto.OSSL_DECODER_CTX_set_pem_password_cb(decoder, give_passphrase, &passphrase)) {
      libcrypto.OSSL_DECODER_from_bio(decoder, source);
    }
    libcrypto.OSSL_DECODER_CTX_free(decoder);
  }
  libcrypto.BIO_free(source);
  return crypto_new_key(ctx, key);
}

static JSValue key_from_params(JSContext *ctx, JSValueConst unused, int argc, JSValueConst *argv) {
  OSSL_PARAM *params = crypto_to_params(ctx, argv[2]);
  if (params == NULL)
    return JS_EXCEPTION;
  word type = to_word(ctx, argv[0]);
  EVP_PKEY *key = NULL;
  EVP_PKEY_CTX *maker = libcrypto.EVP_PKEY_CTX_new_from_name(NULL, type.text, NULL);
  if (maker && libcrypto.EVP_PKEY_fromdata_init(maker) > 0)
    libcrypto.EVP_PKEY_fromdata(maker, &key, to_selection(ctx, argv[1]), params);
  libcrypto.EVP_PKEY_CTX_free(maker);
  libcrypto.OSSL_PARAM_free(params);
  return crypto_new_key(ctx, key);
}

static JSValue key_encode(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  EVP_PKEY *key = crypto_to_key(ctx, object);
  word format = to_word(ctx, argv[1]), structure = to_word(ctx, argv[2]),
       cipher = to_word(ctx, argv[3]);
  int selection = to_selection(ctx, argv[0]);
  rt_bytes passphrase;
  if (key == NULL || to_passphrase(ctx, argv[4], &passphrase) < 0)
    return JS_EXCEPTION;
  OSSL_ENCODER_CTX *encoder =
      libcrypto.OSSL_ENCODER_CTX_new_for_pkey(key, selection, format.text, structure.text, NULL);
  uint8_t *data = NULL;
  size_t length = 0;
  bool done =
      encoder &&
      (passphrase.data == NULL ||
       (libcrypto.OSSL_ENCODER_CTX_set_cipher(encoder, cipher.text, NULL) &&
        libcrypto.OSSL_ENCODER_CTX_set_pem_password_cb(encoder, give_passphrase, &passphrase))) &&
      libcrypto.OSSL_ENCODER_to_data(encoder, &data, &length);
  JSValue result =
      done ? rt_buffer_copy(ctx, data, length) : rt_openssl_throw(ctx, "Failed to encode the key");
  libcrypto.OPENSSL_clear_free(data, length);
  libcrypto.OSSL_ENCODER_CTX_free(encoder);
  return result;
}

enum {
  AS_TEXT,
  AS_BYTES,
  AS_NUMBER
};

static JSValue key_parameter(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv,
                             int form) {
  EVP_PKEY *key = crypto_to_key(ctx, object);
  if (key == NULL)
    return JS_EXCEPTION;
  word name = to_word(ctx, argv[0]);
  uint8_t value[OPENSSL_RSA_MAX_MODULUS_BITS / 8];
  size_t length = 0;
  BIGNUM *number = NULL;
  bool found;
  if (form == AS_NUMBER) {
    found = libcrypto.EVP_PKEY_get_bn_param(key, name.text, &number) &&
            (size_t)libcrypto.BN_num_bits(number) <= 8 * sizeof value;
    if (found)
      length = libcrypto.BN_bn2bin(number, value);
  } else if (form == AS_BYTES) {
    found = libcrypto.EVP_PKEY_get_octet_string_param(key, name.text, value, sizeof value, &length);
  } else {
    found = libcrypto.EVP_PKEY_get_utf8_string_param(key, name.text, (char *)value, sizeof value,
                                                     &length);
  }
  JSValue result =
      !found ? JS_UNDEFINED
             : (form == AS_TEXT ? rt_string_from_latin1 : rt_buffer_copy)(ctx, value, length);
  explicit_bzero(value, sizeof value);
  libcrypto.BN_clear_free(number);
  libcrypto.ERR_clear_error();
  return result;
}

static JSValue key_type(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  EVP_PKEY *key = crypto_to_key(ctx, object);
  if (key == NULL)
    return JS_EXCEPTION;
  const char *name = libcrypto.EVP_PKEY_get0_type_name(key);
  return JS_NewString(ctx, name ? name : "");
}

static JSValue key_equals(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  EVP_PKEY *key = crypto_to_key(ctx, object);
  EVP_PKEY *other = key ? crypto_to_key(ctx, argv[0]) : NULL;
  if (other == NULL)
    return JS_EXCEPTION;
  bool same = libcrypto.EVP_PKEY_eq(key, other) == 1;
  libcrypto.ERR_clear_error();
  return JS_NewBool(ctx, same);
}

static void finalize(JSRuntime *engine, void *self) {
  libcrypto.EVP_PKEY_free(((key_object *)self)->key);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_DEF("type", 0, key_type),
    JS_CFUNC_MAGIC_DEF("text", 1, key_parameter, AS_TEXT),
    JS_CFUNC_MAGIC_DEF("bytes", 1, key_parameter, AS_BYTES),
    JS_CFUNC_MAGIC_DEF("number", 1, key_parameter, AS_NUMBER),
    JS_CFUNC_DEF("encode", 5, key_encode),
    JS_CFUNC_DEF("equals", 1, key_equals),
};

static rt_class key_class = {
    .name = "Key",
    .size = sizeof(key_object),
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .finalize = finalize,
};

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("decodeKey", 4, decode_key),
    JS_CFUNC_DEF("keyFromParams", 3, key_from_params),
};

int crypto_export_keys(JSContext *ctx, JSValueConst exports) {
  return rt_class_export(ctx, exports, &key_class) < 0 ? -1 : RT_EXPORT(ctx, exports, functions);
}
