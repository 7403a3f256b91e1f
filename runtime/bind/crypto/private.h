/* What the parts of the crypto binding share. ../crypto.d.ts describes the interface. */
#ifndef RT_BIND_CRYPTO_PRIVATE_H
#define RT_BIND_CRYPTO_PRIVATE_H

#include "bind/buffer/codec.h"
#include "bind/crypto/library.h"

/* A copy of a Params object, usable on any thread. Release it with OSSL_PARAM_free. */
OSSL_PARAM *crypto_to_params(JSContext *ctx, JSValueConst object);

/* A Key that takes `key`. For NULL, it throws OpenSSL's error. */
JSValue crypto_new_key(JSContext *ctx, EVP_PKEY *key);
EVP_PKEY *crypto_to_key(JSContext *ctx, JSValueConst value);

/* Each adds its functions or classes to the exports. */
int crypto_export_digests(JSContext *ctx, JSValueConst exports);
int crypto_export_ciphers(JSContext *ctx, JSValueConst exports);
int crypto_export_keys(JSContext *ctx, JSValueConst exports);
int crypto_export_certificates(JSContext *ctx, JSValueConst exports);
int crypto_export_jobs(JSContext *ctx, JSValueConst exports);

#endif
