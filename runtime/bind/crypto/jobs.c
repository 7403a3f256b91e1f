/* The operations that are slow enough for the pool. Each job has its own copy of its input. */
#include <stdlib.h>
#include <string.h>

#include "bind/crypto/private.h"

typedef enum {
  DERIVE,
  GENERATE,
  AGREE,
  SIGN,
  VERIFY,
  SIGN_DIGEST,
  VERIFY_DIGEST,
  ENCRYPT,
  DECRYPT,
  RECOVER
} operation;

typedef struct {
  rt_job base;
  operation operation;
  char *algorithm;
  OSSL_PARAM *params;
  EVP_PKEY *key; /* the result, for GENERATE */
  EVP_PKEY *peer;
  rt_bytes input, signature, output;
  bool succeeded;
  bool verified;
  unsigned long error;
} crypto_job;

static bool reserve_output(crypto_job *job, size_t length) {
  job->output = (rt_bytes){malloc(length + 1), length};
  return job->output.data != NULL;
}

static bool derive(crypto_job *job) {
  EVP_KDF *kdf = libcrypto.EVP_KDF_fetch(NULL, job->algorithm, NULL);
  EVP_KDF_CTX *context = kdf ? libcrypto.EVP_KDF_CTX_new(kdf) : NULL;
  bool done =
      context && reserve_output(job, job->output.length) &&
      (job->output.length == 0 ||
       libcrypto.EVP_KDF_derive(context, job->output.data, job->output.length, job->params) > 0);
  libcrypto.EVP_KDF_CTX_free(context);
  libcrypto.EVP_KDF_free(kdf);
  return done;
}

static bool generate(crypto_job *job) {
  EVP_PKEY_CTX *context = libcrypto.EVP_PKEY_CTX_new_from_name(NULL, job->algorithm, NULL);
  bool done =
      context && libcrypto.EVP_PKEY_keygen_init(context) > 0 &&
      (job->params->key == NULL || libcrypto.EVP_PKEY_CTX_set_params(context, job->params) > 0) &&
      libcrypto.EVP_PKEY_generate(context, &job->key) > 0;
  libcrypto.EVP_PKEY_CTX_free(context);
  return done;
}

static bool hash_and_sign(crypto_job *job) {
  const OSSL_PARAM *named = libcrypto.OSSL_PARAM_locate(job->params, OSSL_SIGNATURE_PARAM_DIGEST);
  const char *digest = named ? named->data : NULL;
  /* The digest comes first, and may not be set a second time. */
  const OSSL_PARAM *rest = job->params + (named == job->params);
  rt_bytes in = job->input, *out = &job->output;
  EVP_MD_CTX *context = libcrypto.EVP_MD_CTX_new();
  bool done = context && (job->operation == SIGN ? libcrypto.EVP_DigestSignInit_ex
                                                 : libcrypto.EVP_DigestVerifyInit_ex)(
                             context, NULL, digest, NULL, NULL, job->key, rest) > 0;
  if (done && job->operation == SIGN) {
    done = reserve_output(job, libcrypto.EVP_PKEY_get_size(job->key)) &&
           libcrypto.EVP_DigestSign(context, out->data, &out->length, in.data, in.length) > 0;
  } else if (done) {
    job->verified = libcrypto.EVP_DigestVerify(context, job->signature.data, job->signature.length,
                                               in.data, in.length) == 1;
  }
  libcrypto.EVP_MD_CTX_free(context);
  return done;
}

static bool apply_key(crypto_job *job, EVP_PKEY_CTX *context) {
  const OSSL_PARAM *params = job->params;
  rt_bytes in = job->input, *out = &job->output;
  switch (job->operation) {
  case AGREE:
    return libcrypto.EVP_PKEY_derive_init_ex(context, params) > 0 &&
           libcrypto.EVP_PKEY_derive_set_peer(context, job->peer) > 0 &&
           libcrypto.EVP_PKEY_derive(context, out->data, &out->length) > 0;
  case SIGN_DIGEST:
    return libcrypto.EVP_PKEY_sign_init_ex(context, params) > 0 &&
           libcrypto.EVP_PKEY_sign(context, out->data, &out->length, in.data, in.length) > 0;
  case ENCRYPT:
    return libcrypto.EVP_PKEY_encrypt_init_ex(context, params) > 0 &&
           libcrypto.EVP_PKEY_encrypt(context, out->data, &out->length, in.data, in.length) > 0;
  case DECRYPT:
    return libcrypto.EVP_PKEY_decrypt_init_ex(context, params) > 0 &&
           libcrypto.EVP_PKEY_decrypt(context, out->data, &out->length, in.data, in.length) > 0;
  case RECOVER:
    return libcrypto.EVP_PKEY_verify_recover_init_ex(context, params) > 0 &&
           libcrypto.EVP_PKEY_verify_recover(context, out->data, &out->length, in.data, in.length) >
               0;
  default:
    if (libcrypto.EVP_PKEY_verify_init_ex(context, params) <= 0)
      return false;
    job->verified = libcrypto.EVP_PKEY_verify(context, job->signature.data, job->signature.length,
                                              in.data, in.length) == 1;
    return true;
  }
}

static void run(rt_job *base) {
  crypto_job *job = (crypto_job *)base;
  if (job->operation == DERIVE) {
    job->succeeded = derive(job);
  } else if (job->operation == GENERATE) {
    job->succeeded = generate(job);
  } else if (job->operation == SIGN || job->operation == VERIFY) {
    job->succeeded = hash_and_sign(job);
  } else {
    EVP_PKEY_CTX *context = libcrypto.EVP_PKEY_CTX_new_from_pkey(NULL, job->key, NULL);
    job->succeeded = context && reserve_output(job, libcrypto.EVP_PKEY_get_size(job->key)) &&
                     apply_key(job, context);
    libcrypto.EVP_PKEY_CTX_free(context);
  }
  job->error = crypto_take_error();
}

static void release(JSContext *ctx, crypto_job *job) {
  js_free(ctx, job->algorithm);
  js_free(ctx, job->input.data);
  js_free(ctx, job->signature.data);
  free(job->output.data);
  libcrypto.OSSL_PARAM_free(job->params);
  libcrypto.EVP_PKEY_free(job->key);
  libcrypto.EVP_PKEY_free(job->peer);
}

static JSValue finish(JSContext *ctx, rt_job *base) {
  crypto_job *job = (crypto_job *)base;
  JSValue result;
  if (!job->succeeded) {
    result = rt_openssl_error(ctx, job->error, "The cryptographic operation failed");
    if (!JS_IsException(result))
      result = JS_Throw(ctx, result);
  } else if (job->operation == GENERATE) {
    result = crypto_new_key(ctx, job->key);
    job->key = NULL;
  } else if (job->operation == VERIFY || job->operation == VERIFY_DIGEST) {
    result = JS_NewBool(ctx, job->verified);
  } else {
    result = rt_buffer_copy(ctx, job->output.data, job->output.length);
  }
  release(ctx, job);
  return result;
}

static int copy_bytes(JSContext *ctx, JSValueConst value, rt_bytes *copy) {
  rt_bytes bytes;
  if (rt_to_bytes(ctx, value, &bytes) < 0)
    return -1;
  *copy = (rt_bytes){(uint8_t *)js_strndup(ctx, (char *)bytes.data, bytes.length), bytes.length};
  return copy->data ? 0 : -1;
}

static int share_key(JSContext *ctx, JSValueConst value, EVP_PKEY **key) {
  *key = crypto_to_key(ctx, value);
  if (*key == NULL)
    return -1;
  libcrypto.EVP_PKEY_up_ref(*key);
  return 0;
}

static int read_arguments(JSContext *ctx, crypto_job *job, JSValueConst *argv) {
  job->params = crypto_to_params(ctx, argv[2]);
  if (job->params == NULL)
    return -1;
  if (job->operation == DERIVE || job->operation == GENERATE) {
    const char *name = rt_to_cstring(ctx, argv[1]);
    job->algorithm = name ? js_strdup(ctx, name) : NULL;
    JS_FreeCString(ctx, name);
    if (job->algorithm == NULL)
      return -1;
    return job->operation == DERIVE ? rt_to_size(ctx, argv[3], INT32_MAX, &job->output.length) : 0;
  }
  if (share_key(ctx, argv[1], &job->key) < 0)
    return -1;
  if (job->operation == AGREE)
    return share_key(ctx, argv[3], &job->peer);
  if (copy_bytes(ctx, argv[3], &job->input) < 0)
    return -1;
  return JS_IsUndefined(argv[4]) ? 0 : copy_bytes(ctx, argv[4], &job->signature);
}

static JSValue start(JSContext *ctx, JSValueConst unused, int argc, JSValueConst *argv, int kind) {
  crypto_job *job = rt_request_new(ctx, sizeof *job, argv[0]);
  if (job == NULL)
    return JS_EXCEPTION;
  job->operation = kind;
  job->base.run = run;
  job->base.finish = finish;
  if (read_arguments(ctx, job, argv) < 0) {
    release(ctx, job);
    rt_request_free(&job->base.request);
    return JS_EXCEPTION;
  }
  return rt_job_run(ctx, &job->base, argv[0]);
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_MAGIC_DEF("deriveBytes", 5, start, DERIVE),
    JS_CFUNC_MAGIC_DEF("generateKey", 5, start, GENERATE),
    JS_CFUNC_MAGIC_DEF("agree", 5, start, AGREE),
    JS_CFUNC_MAGIC_DEF("sign", 5, start, SIGN),
    JS_CFUNC_MAGIC_DEF("verify", 5, start, VERIFY),
    JS_CFUNC_MAGIC_DEF("signDigest", 5, start, SIGN_DIGEST),
    JS_CFUNC_MAGIC_DEF("verifyDigest", 5, start, VERIFY_DIGEST),
    JS_CFUNC_MAGIC_DEF("encrypt", 5, start, ENCRYPT),
    JS_CFUNC_MAGIC_DEF("decrypt", 5, start, DECRYPT),
    JS_CFUNC_MAGIC_DEF("recover", 5, start, RECOVER),
};

int crypto_export_jobs(JSContext *ctx, JSValueConst exports) {
  return RT_EXPORT(ctx, exports, functions);
}
