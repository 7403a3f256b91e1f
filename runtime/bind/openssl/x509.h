/* Reads the fields of an X.509 certificate, for the crypto and TLS bindings. */
#ifndef RT_BIND_OPENSSL_X509_H
#define RT_BIND_OPENSSL_X509_H

#include <openssl/x509.h>
#include <quickjs.h>

typedef enum {
  RT_X509_PEM,
  RT_X509_SUBJECT,
  RT_X509_ISSUER,
  RT_X509_VALID_FROM,
  RT_X509_VALID_TO,
  RT_X509_SERIAL_NUMBER,
} rt_x509_field;

/* The field as OpenSSL prints it, or undefined if it is empty. */
JSValue rt_x509_print(JSContext *ctx, const X509 *certificate, rt_x509_field field);

/* A list of [GEN_* type, bytes]. The names are not joined, so that none can pass for two. */
JSValue rt_x509_alt_names(JSContext *ctx, const X509 *certificate);

/* The CertificateFacts of ../tls.d.ts. */
JSValue rt_x509_describe(JSContext *ctx, X509 *certificate);

#endif
