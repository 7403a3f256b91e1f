/* Symmetric ciphers. lib/crypto/cipher.js knows the order that each mode needs these steps in. */
#include "bind/crypto/private.h"

#define MAX_CHUNK (INT32_MAX - 2 * EVP_MAX_BLOCK_LENGTH)

typedef struct {
  EVP_CIPHER_CTX *context;
  unsigned long error; /* of the last step that failed */
} cipher;

static rt_class cipher_class;

/* NULL if there is none of that name. */
static EVP_CIPHER *fetch_algorithm(JSContext *ctx, JSValueConst value) {
  const char *name = JS_IsString(value) ? JS_ToCString(ctx, value) : NULL;
  EVP_CIPHER *algorithm = name ? libcrypto.EVP_CIPHER_fetch(NULL, name, NULL) : NULL;
  libcrypto.ERR_clear_error();
  JS_FreeCString(ctx, name);
  return algorithm;
}

static const char *mode_name(const EVP_CIPHER *algorithm) {
  switch (libcrypto.EVP_CIPHER_get_mode(algorithm)) {
  case EVP_CIPH_ECB_MODE: return "ecb";
  case EVP_CIPH_CBC_MODE: return "cbc";
  case EVP_CIPH_CFB_MODE: return "cfb";
  case EVP_CIPH_OFB_MODE: return "ofb";
  case EVP_CIPH_CTR_MODE: return "ctr";
  case EVP_CIPH_GCM_MODE: return "gcm";
  case EVP_CIPH_CCM_MODE: return "ccm";
  case EVP_CIPH_XTS_MODE: return "xts";
  case EVP_CIPH_OCB_MODE: return "ocb";
  case EVP_CIPH_WRAP_MODE: return "wrap";
  default: return "stream";
  }
}

static JSValue cipher_info(JSContext *ctx, JSValueConst unused, int argc, JSValueConst *argv) {
  EVP_CIPHER *algorithm = fetch_algorithm(ctx, argv[0]);
  if (algorithm == NULL)
    return JS_UNDEFINED;
  int nid = libcrypto.EVP_CIPHER_get_nid(algorithm);
  bool authenticated = libcrypto.EVP_CIPHER_get_flags(algorithm) & EVP_CIPH_FLAG_AEAD_CIPHER;
  JSValue info = JS_NewObject(ctx);
  bool failed = rt_set(ctx, info, "mode", JS_NewString(ctx, mode_name(algorithm))) ||
                rt_set(ctx, info, "name", JS_NewString(ctx, libcrypto.OBJ_nid2sn(nid))) ||
                rt_set(ctx, info, "nid", JS_NewInt32(ctx, nid)) ||
                rt_set(ctx, info, "keyLength",
                       JS_NewInt32(ctx, libcrypto.EVP_CIPHER_get_key_length(algorithm))) ||
                rt_set(ctx, info, "blockSize",
                       JS_NewInt32(ctx, libcrypto.EVP_CIPHER_get_block_size(algorithm))) ||
                rt_set(ctx, info, "ivLength",
                       JS_NewInt32(ctx, libcrypto.EVP_CIPHER_get_iv_length(algorithm))) ||
                rt_set(ctx, info, "authenticated", JS_NewBool(ctx, authenticated));
  libcrypto.EVP_CIPHER_free(algorithm);
  return rt_unless_failed(ctx, info, failed);
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  cipher *self;
  JSValue object = rt_object_new(ctx, &cipher_class, new_target, &self);
  if (JS_IsException(object))
    return object;
  EVP_CIPHER *algorithm = fetch_algorithm(ctx, argv[0]);
  bool made = algorithm && (self->context = libcrypto.EVP_CIPHER_CTX_new()) &&
              libcrypto.EVP_CipherInit_ex2(self->context, algorithm, NULL, NULL,
                                           JS_ToBool(ctx, argv[1]), NULL);
  libcrypto.EVP_CIPHER_free(algorithm);
  if (!made)
    rt_openssl_throw(ctx, "Unknown cipher");
  return rt_unless_failed(ctx, object, !made);
}

static JSValue outcome(JSContext *ctx, cipher *self, bool succeeded) {
  if (!succeeded)
    self->error = crypto_take_error();
  return JS_NewBool(ctx, succeeded);
}

static JSValue configure(JSContext *ctx, cipher *self, JSValueConst *argv) {
  OSSL_PARAM *params = crypto_to_params(ctx, argv[0]);
  if (params == NULL)
    return JS_EXCEPTION;
  /* OpenSSL has no parameter that sets the length of a tag alone. */
  OSSL_PARAM *tag_length = libcrypto.OSSL_PARAM_locate(params, OSSL_CIPHER_PARAM_AEAD_TAGLEN);
  size_t length = 0;
  bool done = tag_length ? libcrypto.OSSL_PARAM_get_size_t(tag_length, &length) &&
                               libcrypto.EVP_CIPHER_CTX_ctrl(self->context, EVP_CTRL_AEAD_SET_TAG,
                                                             length, NULL) > 0
                         : libcrypto.EVP_CIPHER_CTX_set_params(self->context, params);
  libcrypto.OSSL_PARAM_free(params);
  return outcome(ctx, self, done);
}

static JSValue start(JSContext *ctx, cipher *self, JSValueConst *argv) {
  rt_bytes key, iv;
  if (rt_to_bytes(ctx, argv[0], &key) < 0 || rt_to_bytes(ctx, argv[1], &iv) < 0)
    return JS_EXCEPTION;
  bool fits = key.length == (size_t)libcrypto.EVP_CIPHER_CTX_get_key_length(self->context) &&
              iv.length == (size_t)libcrypto.EVP_CIPHER_CTX_get_iv_length(self->context);
  return outcome(ctx, self,
                 fits && libcrypto.EVP_CipherInit_ex2(self->context, NULL, key.data,
                                                      iv.length ? iv.data : NULL, -1, NULL));
}

/* To CCM a null pointer means another step, one that checks no tag, so empty input needs a real
 * one. */
static const uint8_t *start_of(const rt_bytes *bytes) {
  return bytes->length > 0 ? bytes->data : (const uint8_t *)"";
}

static JSValue authenticate(JSContext *ctx, cipher *self, JSValueConst *argv) {
  rt_bytes data = {0};
  int status = JS_IsNumber(argv[0]) ? rt_to_size(ctx, argv[0], MAX_CHUNK, &data.length)
                                    : rt_to_bytes(ctx, argv[0], &data);
  if (status < 0)
    return JS_EXCEPTION;
  const uint8_t *input = JS_IsNumber(argv[0]) ? NULL : start_of(&data);
  return outcome(ctx, self,
                 libcrypto.EVP_CipherUpdate(self->context, NULL, &status, input, data.length));
}

/* Without input, it takes the last block. */
static JSValue transform(JSContext *ctx, cipher *self, const rt_bytes *input) {
  size_t size = input ? input->length : 0;
  if (size > MAX_CHUNK)
    return JS_ThrowRangeError(ctx, "data is too big");
  uint8_t *out = js_malloc(ctx, size + 2 * EVP_MAX_BLOCK_LENGTH);
  if (out == NULL)
    return JS_EXCEPTION;
  int length = 0;
  if (input ? libcrypto.EVP_CipherUpdate(self->context, out, &length, start_of(input), size)
            : libcrypto.EVP_CipherFinal_ex(self->context, out, &length)) {
    return rt_buffer_adopt(ctx, out, length);
  }
  js_free(ctx, out);
  self->error = crypto_take_error();
  return JS_UNDEFINED;
}

static JSValue take_tag(JSContext *ctx, cipher *self, JSValueConst *argv) {
  uint8_t tag[16];
  size_t length;
  if (rt_to_size(ctx, argv[0], sizeof tag, &length) < 0)
    return JS_EXCEPTION;
  if (libcrypto.EVP_CIPHER_CTX_ctrl(self->context, EVP_CTRL_AEAD_GET_TAG, length, tag) > 0)
    return rt_buffer_copy(ctx, tag, length);
  self->error = crypto_take_error();
  return JS_UNDEFINED;
}

static JSValue last_error(JSContext *ctx, cipher *self, JSValueConst *argv) {
  const char *fallback = rt_to_cstring(ctx, argv[0]);
  JSValue error = fallback ? rt_openssl_error(ctx, self->error, fallback) : JS_EXCEPTION;
  JS_FreeCString(ctx, fallback);
  return error;
}

enum {
  CONFIGURE,
  START,
  AUTHENTICATE,
  UPDATE,
  FINISH,
  TAG,
  LAST_ERROR
};

static JSValue step(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv, int kind) {
  cipher *self = rt_unwrap(ctx, object, &cipher_class);
  rt_bytes input;
  if (self == NULL)
    return JS_EXCEPTION;
  switch (kind) {
  case CONFIGURE: return configure(ctx, self, argv);
  case START: return start(ctx, self, argv);
  case AUTHENTICATE: return authenticate(ctx, self, argv);
  case UPDATE:
    return rt_to_bytes(ctx, argv[0], &input) < 0 ? JS_EXCEPTION : transform(ctx, self, &input);
  case FINISH: return transform(ctx, self, NULL);
  case TAG: return take_tag(ctx, self, argv);
  default: return last_error(ctx, self, argv);
  }
}

static void finalize(JSRuntime *engine, void *self) {
  libcrypto.EVP_CIPHER_CTX_free(((cipher *)self)->context);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_MAGIC_DEF("configure", 1, step, CONFIGURE),
    JS_CFUNC_MAGIC_DEF("start", 2, step, START),
    JS_CFUNC_MAGIC_DEF("authenticate", 1, step, AUTHENTICATE),
    JS_CFUNC_MAGIC_DEF("update", 1, step, UPDATE),
    JS_CFUNC_MAGIC_DEF("finish", 0, step, FINISH),
    JS_CFUNC_MAGIC_DEF("tag", 1, step, TAG),
    JS_CFUNC_MAGIC_DEF("error", 1, step, LAST_ERROR),
};

static rt_class cipher_class = {
    .name = "Cipher",
    .size = sizeof(cipher),
    .construct = construct,
    .construct_length = 2,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .finalize = finalize,
};

static const JSCFunctionListEntry functions[] = {JS_CFUNC_DEF("cipherInfo", 1, cipher_info)};

int crypto_export_ciphers(JSContext *ctx, JSValueConst exports) {
  return rt_class_export(ctx, exports, &cipher_class) < 0 ? -1 : RT_EXPORT(ctx, exports, functions);
}
