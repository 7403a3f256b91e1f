/* OpenSSL 3, loaded on first use. Include this instead of its headers, list the functions that you
 * call in your binding's openssl.txt, and call rt_openssl_load before the first of them. */
#ifndef RT_BIND_CRYPTO_LIBRARY_H
#define RT_BIND_CRYPTO_LIBRARY_H

#include <openssl/core_names.h>
#include <openssl/decoder.h>
#include <openssl/encoder.h>
#include <openssl/err.h>
#include <openssl/kdf.h>
#include <openssl/param_build.h>
#include <openssl/pkcs12.h>
#include <openssl/rand.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <openssl_functions.h>

#include "core/runtime.h"

#define RT_OPENSSL_POINTER(name) __typeof__(name) *fn_##name;
extern struct rt_openssl { RT_OPENSSL_FUNCTIONS(RT_OPENSSL_POINTER) } rt_openssl;

int rt_openssl_load(JSContext *ctx);

/* The oldest error in this thread's queue, or 0. It empties the queue. */
unsigned long rt_openssl_take_error(void);

/* An Error with Node's `library`, `reason` and `code` for such an error; for 0, with `fallback`. */
JSValue rt_openssl_error(JSContext *ctx, unsigned long error, const char *fallback);

/* Throws that for the oldest error in the queue. */
JSValue rt_openssl_throw(JSContext *ctx, const char *fallback);

#ifndef RT_OPENSSL_LOADER
#include <openssl_redirections.h>
#endif

#endif
