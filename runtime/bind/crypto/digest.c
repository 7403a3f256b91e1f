/* Hashes and HMACs. */
#include <string.h>

#include "bind/crypto/private.h"

typedef struct {
  EVP_MD_CTX *hash; /* one of these is set, until the digest has been taken */
  EVP_MAC_CTX *hmac;
} digest;

static rt_class digest_class;

/* Finding an algorithm costs more than hashing a short text, so the last few are kept. */
static _Thread_local struct {
  char name[32];
  EVP_MD *algorithm;
} recent[8];
static _Thread_local EVP_MAC *hmac;

static void forget_algorithms(void) {
  for (int i = 0; i < RT_COUNT(recent); i++)
    libcrypto.EVP_MD_free(recent[i].algorithm);
  libcrypto.EVP_MAC_free(hmac);
}

/* The result is borrowed, and NULL if there is none of that name. */
static EVP_MD *find_algorithm(JSContext *ctx, JSValueConst value) {
  static _Thread_local int oldest;
  size_t length;
  const char *name = JS_IsString(value) ? JS_ToCStringLen(ctx, &length, value) : NULL;
  EVP_MD *found = NULL;
  if (name != NULL && length < sizeof recent[0].name && length == strlen(name)) {
    for (int i = 0; i < RT_COUNT(recent) && found == NULL; i++) {
      if (strcmp(recent[i].name, name) == 0)
        found = recent[i].algorithm;
    }
    if (found == NULL) {
      static _Thread_local rt_exit_hook hook;
      if (hook.run == NULL) {
        hook.run = forget_algorithms;
        rt_at_exit(&hook);
      }
      /* Only the older table knows such names as RSA-SHA256. */
      const EVP_MD *aliased = libcrypto.EVP_get_digestbyname(name);
      found =
          libcrypto.EVP_MD_fetch(NULL, aliased ? libcrypto.EVP_MD_get0_name(aliased) : name, NULL);
      libcrypto.ERR_clear_error();
      libcrypto.EVP_MD_free(recent[oldest].algorithm);
      recent[oldest].algorithm = found;
      memcpy(recent[oldest].name, name, length + 1);
      oldest = (oldest + 1) % RT_COUNT(recent);
    }
  }
  JS_FreeCString(ctx, name);
  return found;
}

static void release(JSRuntime *engine, void *data) {
  digest *self = data;
  libcrypto.EVP_MD_CTX_free(self->hash);
  libcrypto.EVP_MAC_CTX_free(self->hmac);
  *self = (digest){0};
}

static bool start_hash(digest *self, const EVP_MD *algorithm) {
  return (self->hash = libcrypto.EVP_MD_CTX_new()) &&
         libcrypto.EVP_DigestInit_ex(self->hash, algorithm, NULL);
}

static bool start_hmac(digest *self, const EVP_MD *algorithm, rt_bytes key) {
  if (hmac == NULL)
    hmac = libcrypto.EVP_MAC_fetch(NULL, "HMAC", NULL);
  char *name = (char *)libcrypto.EVP_MD_get0_name(algorithm);
  OSSL_PARAM params[] = {OSSL_PARAM_utf8_string(OSSL_MAC_PARAM_DIGEST, name, strlen(name)),
                         OSSL_PARAM_END};
  return hmac && (self->hmac = libcrypto.EVP_MAC_CTX_new(hmac)) &&
         libcrypto.EVP_MAC_init(self->hmac, key.data, key.length, params);
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  const digest *original = rt_try_unwrap(argv[0], &digest_class);
  const EVP_MD *algorithm = original ? NULL : find_algorithm(ctx, argv[0]);
  if (original == NULL && algorithm == NULL)
    return rt_throw(ctx, RT_ERROR, NULL, "Digest method not supported");
  digest *self;
  rt_bytes key = {0};
  JSValue object = rt_object_new(ctx, &digest_class, new_target, &self);
  if (JS_IsException(object) || (!JS_IsUndefined(argv[1]) && rt_to_bytes(ctx, argv[1], &key) < 0)) {
    return rt_unless_failed(ctx, object, true);
  }
  bool started = original ? (self->hash = libcrypto.EVP_MD_CTX_new()) &&
                                libcrypto.EVP_MD_CTX_copy_ex(self->hash, original->hash)
                 : key.data ? start_hmac(self, algorithm, key)
                            : start_hash(self, algorithm);
  if (!started)
    rt_openssl_throw(ctx, "Digest method not supported");
  return rt_unless_failed(ctx, object, !started);
}

static int absorb(JSContext *ctx, digest *self, JSValueConst value) {
  rt_text text = {0};
  rt_bytes bytes;
  if (JS_IsString(value) ? rt_to_utf8(ctx, value, &text) < 0 : rt_to_bytes(ctx, value, &bytes) < 0)
    return -1;
  if (JS_IsString(value))
    bytes = (rt_bytes){(uint8_t *)text.data, text.length};
  bool done = self->hash
                  ? libcrypto.EVP_DigestUpdate(self->hash, bytes.data, bytes.length)
                  : self->hmac && libcrypto.EVP_MAC_update(self->hmac, bytes.data, bytes.length);
  rt_text_free(ctx, &text);
  if (!done)
    rt_openssl_throw(ctx, "Hash update failed");
  return done ? 0 : -1;
}

static JSValue conclude(JSContext *ctx, digest *self, JSValueConst encoding_value,
                        JSValueConst length_value) {
  rt_encoding encoding = RT_UTF8;
  size_t length = EVP_MAX_MD_SIZE;
  bool extended = self->hash && !JS_IsUndefined(length_value);
  if (!JS_IsUndefined(encoding_value) && rt_to_encoding(ctx, encoding_value, &encoding) < 0)
    return JS_EXCEPTION;
  if (extended && rt_to_size(ctx, length_value, INT32_MAX, &length) < 0)
    return JS_EXCEPTION;
  uint8_t *out = js_malloc(ctx, length + 1);
  if (out == NULL)
    return JS_EXCEPTION;
  bool done;
  if (extended) {
    done = length == 0 || libcrypto.EVP_DigestFinalXOF(self->hash, out, length);
  } else if (self->hash) {
    length = libcrypto.EVP_MD_get_size(libcrypto.EVP_MD_CTX_get0_md(self->hash));
    done = libcrypto.EVP_DigestFinal_ex(self->hash, out, NULL);
  } else {
    done = self->hmac && libcrypto.EVP_MAC_final(self->hmac, out, &length, length);
  }
  JSValue result = !done                            ? rt_openssl_throw(ctx, "Digest failed")
                   : JS_IsUndefined(encoding_value) ? rt_buffer_copy(ctx, out, length)
                                                    : rt_decode(ctx, encoding, out, length);
  js_free(ctx, out);
  release(NULL, self);
  return result;
}

static JSValue digest_update(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  digest *self = rt_unwrap(ctx, object, &digest_class);
  return self == NULL || absorb(ctx, self, argv[0]) < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

static JSValue digest_finish(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  digest *self = rt_unwrap(ctx, object, &digest_class);
  return self == NULL ? JS_EXCEPTION : conclude(ctx, self, argv[0], argv[1]);
}

static JSValue hash_once(JSContext *ctx, JSValueConst unused, int argc, JSValueConst *argv) {
  const EVP_MD *algorithm = find_algorithm(ctx, argv[0]);
  if (algorithm == NULL)
    return JS_UNDEFINED;
  digest self = {0};
  JSValue result = !start_hash(&self, algorithm)     ? rt_openssl_throw(ctx, "Digest failed")
                   : absorb(ctx, &self, argv[1]) < 0 ? JS_EXCEPTION
                                                     : conclude(ctx, &self, argv[2], JS_UNDEFINED);
  release(NULL, &self);
  return result;
}

static JSValue digest_size(JSContext *ctx, JSValueConst unused, int argc, JSValueConst *argv) {
  const EVP_MD *algorithm = find_algorithm(ctx, argv[0]);
  return JS_NewInt32(ctx, algorithm ? libcrypto.EVP_MD_get_size(algorithm) : 0);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_DEF("update", 1, digest_update),
    JS_CFUNC_DEF("finish", 2, digest_finish),
};

static rt_class digest_class = {
    .name = "Digest",
    .size = sizeof(digest),
    .construct = construct,
    .construct_length = 2,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .finalize = release,
};

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("hash", 3, hash_once),
    JS_CFUNC_DEF("digestSize", 1, digest_size),
};

int crypto_export_digests(JSContext *ctx, JSValueConst exports) {
  return rt_class_export(ctx, exports, &digest_class) < 0 ? -1 : RT_EXPORT(ctx, exports, functions);
}
