/* OpenSSL, loaded on first use: linking it would cost every start 1.5 ms.
 *
 *   #define DIGEST_FUNCTIONS(X) X(EVP_DigestInit_ex) X(EVP_DigestUpdate)
 *   static struct { DIGEST_FUNCTIONS(RT_OPENSSL_POINTER) } lib;
 *   rt_openssl_load(ctx, RT_LIBCRYPTO, DIGEST_FUNCTIONS(RT_OPENSSL_NAME), &lib);
 *   lib.EVP_DigestUpdate(...)
 *
 * A macro of OpenSSL's works the same way, if the function that it expands to is in the list. */
#ifndef RT_BIND_OPENSSL_LIBRARY_H
#define RT_BIND_OPENSSL_LIBRARY_H

#include <quickjs.h>

#define RT_LIBCRYPTO "libcrypto.so.3"
/* Gives libcrypto's functions too. */
#define RT_LIBSSL "libssl.so.3"

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define RT_OPENSSL_POINTER(name) __typeof__(name) *name;
#define RT_OPENSSL_NAME(name) #name "\0"

/* Fills `table` with the functions in `names`, or throws. */
int rt_openssl_load(JSContext *ctx, const char *library, const char *names, void *table);

/* Throws the oldest error in this thread's OpenSSL queue, with Node's `code`, `library` and
 * `reason`, and empties the queue. `fallback` is the message if there is none. */
JSValue rt_openssl_throw(JSContext *ctx, const char *fallback);

/* Makes that error from a code that was taken off a queue earlier, perhaps on another thread. */
JSValue rt_openssl_error(JSContext *ctx, unsigned long error, const char *fallback);

/* A Buffer of what an i2d function has allocated, which it frees. Undefined if that failed. */
JSValue rt_openssl_take_der(JSContext *ctx, unsigned char *der, int length);

#endif
