/* The parts of a handshake that a program can join: session stores, OCSP stapling and the key log.
 */
#include <assert.h>
#include <string.h>

#include "bind/tls/private.h"

static tls_session *session_of(const SSL *ssl) {
  tls_session *session = openssl.SSL_get_ex_data(ssl, 0);
  assert(session != NULL && session->ssl == ssl);
  return session;
}

/* A resumed session keeps its verdict on the client's certificate, yet each server name may trust
 * other authorities. Sessions resume only within their id context, so the name joins that. */
static bool tie_to_name(SSL *ssl) {
  const unsigned char *name = (const unsigned char *)"";
  size_t length = 0;
  unsigned char parts[2][SHA256_DIGEST_LENGTH], id[SHA256_DIGEST_LENGTH];
  _Static_assert(sizeof id <= SSL_MAX_SID_CTX_LENGTH, "a digest fits in an id context");
  openssl.SSL_client_hello_get0_ext(ssl, TLSEXT_TYPE_server_name, &name, &length);
  memcpy(parts[0], session_of(ssl)->context_id, sizeof parts[0]);
  return openssl.SHA256(name, length, parts[1]) &&
         openssl.SHA256((const unsigned char *)parts, sizeof parts, id) &&
         openssl.SSL_set_session_id_context(ssl, id, sizeof id);
}

/* A client that brings a ticket needs nothing from the store. */
static bool names_stored_session(SSL *ssl) {
  const unsigned char *bytes;
  size_t ticket_length = 0;
  openssl.SSL_client_hello_get0_ext(ssl, TLSEXT_TYPE_session_ticket, &bytes, &ticket_length);
  return ticket_length == 0 && openssl.SSL_client_hello_get0_session_id(ssl, &bytes) > 0;
}

static int read_hello(SSL *ssl, int *alert, void *unused) {
  if (session_of(ssl)->looking_up && names_stored_session(ssl))
    return SSL_CLIENT_HELLO_RETRY;
  if (openssl.SSL_get_verify_mode(ssl) == SSL_VERIFY_NONE || tie_to_name(ssl))
    return SSL_CLIENT_HELLO_SUCCESS;
  *alert = SSL_AD_INTERNAL_ERROR;
  return SSL_CLIENT_HELLO_ERROR;
}

static SSL_SESSION *give_stored(SSL *ssl, const unsigned char *id, int length, int *copy) {
  *copy = 1;
  return session_of(ssl)->stored;
}

static void log_key(const SSL *ssl, const char *line) {
  BIO *log = session_of(ssl)->key_log;
  if (log != NULL && openssl.BIO_puts(log, line) > 0)
    openssl.BIO_puts(log, "\n");
}

/* A client accepts any response, and leaves it to the program. */
static int staple(SSL *ssl, void *unused) {
  unsigned char *response;
  if (!openssl.SSL_is_server(ssl))
    return 1;
  return openssl.SSL_get_tlsext_status_ocsp_resp(ssl, &response) > 0 ? SSL_TLSEXT_ERR_OK
                                                                     : SSL_TLSEXT_ERR_NOACK;
}

void tls_prepare_for_events(SSL_CTX *context) {
  openssl.SSL_CTX_set_client_hello_cb(context, read_hello, NULL);
  openssl.SSL_CTX_sess_set_get_cb(context, give_stored);
  openssl.SSL_CTX_set_keylog_callback(context, log_key);
  openssl.SSL_CTX_set_tlsext_status_cb(context, staple);
}

JSValue tls_watch(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  session->looking_up = JS_ToBool(ctx, argv[1]);
  session->stores = JS_ToBool(ctx, argv[2]);
  if (!JS_ToBool(ctx, argv[0]) || session->key_log != NULL)
    return JS_UNDEFINED;
  session->key_log = openssl.BIO_new(openssl.BIO_s_mem());
  return session->key_log != NULL ? JS_UNDEFINED : JS_ThrowOutOfMemory(ctx);
}

JSValue tls_take_key_log(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  char *text;
  long length = session->key_log != NULL ? openssl.BIO_get_mem_data(session->key_log, &text) : 0;
  if (length <= 0)
    return JS_UNDEFINED;
  JSValue lines = rt_string_from_utf8(ctx, text, (size_t)length);
  openssl.BIO_ctrl(session->key_log, BIO_CTRL_RESET, 0, NULL);
  return lines;
}

JSValue tls_wanted_session(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  const unsigned char *id = (const unsigned char *)"";
  size_t length = openssl.SSL_client_hello_get0_session_id(session->ssl, &id);
  return rt_buffer_copy(ctx, id, length);
}

/* One that cannot be read leads to a full handshake. */
JSValue tls_restore_session(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  rt_bytes der = {0};
  if (!JS_IsUndefined(argv[0]) && rt_to_bytes(ctx, argv[0], &der) < 0)
    return JS_EXCEPTION;
  const unsigned char *cursor = der.data;
  openssl.SSL_SESSION_free(session->stored);
  session->stored =
      der.length > 0 ? openssl.d2i_SSL_SESSION(NULL, &cursor, (long)der.length) : NULL;
  session->looking_up = false;
  return JS_UNDEFINED;
}

JSValue tls_request_status(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  openssl.SSL_set_tlsext_status_type(session->ssl, TLSEXT_STATUSTYPE_ocsp);
  return JS_UNDEFINED;
}

/* From the server's own chain, or else its authorities. The caller frees it. */
static X509 *find_issuer(SSL *ssl, X509 *certificate) {
  STACK_OF(X509) *chain = NULL;
  X509 *issuer = NULL;
  openssl.SSL_get0_chain_certs(ssl, &chain);
  for (int i = 0; i < TLS_STACK_COUNT(chain); i++) {
    X509 *link = TLS_STACK_ITEM(chain, i);
    if (openssl.X509_check_issued(link, certificate) == X509_V_OK && openssl.X509_up_ref(link))
      return link;
  }
  X509_STORE *store = session_of(ssl)->chosen_store;
  if (store == NULL)
    store = openssl.SSL_CTX_get_cert_store(openssl.SSL_get_SSL_CTX(ssl));
  X509_STORE_CTX *search = openssl.X509_STORE_CTX_new();
  if (search != NULL && openssl.X509_STORE_CTX_init(search, store, NULL, NULL))
    openssl.X509_STORE_CTX_get1_issuer(&issuer, search, certificate);
  openssl.X509_STORE_CTX_free(search);
  return issuer;
}

static JSValue encode(JSContext *ctx, const X509 *certificate) {
  unsigned char *der = NULL;
  if (certificate == NULL)
    return JS_NULL;
  int length = openssl.i2d_X509(certificate, &der);
  return rt_openssl_take_der(ctx, der, length);
}

JSValue tls_status_request(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  X509 *certificate = openssl.SSL_get_certificate(session->ssl);
  if (certificate == NULL ||
      openssl.SSL_get_tlsext_status_type(session->ssl) != TLSEXT_STATUSTYPE_ocsp)
    return JS_UNDEFINED;
  X509 *issuer = find_issuer(session->ssl, certificate);
  JSValue pair = JS_NewArray(ctx);
  bool failed = rt_set_index(ctx, pair, 0, encode(ctx, certificate)) ||
                rt_set_index(ctx, pair, 1, encode(ctx, issuer));
  openssl.X509_free(issuer);
  return rt_unless_failed(ctx, pair, failed);
}

JSValue tls_set_status(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  rt_bytes response;
  if (rt_to_bytes(ctx, argv[0], &response) < 0)
    return JS_EXCEPTION;
  if (response.length == 0)
    return JS_UNDEFINED;
  unsigned char *copy = openssl.OPENSSL_memdup(response.data, response.length);
  if (copy == NULL)
    return JS_ThrowOutOfMemory(ctx);
  openssl.SSL_set_tlsext_status_ocsp_resp(session->ssl, copy, (long)response.length);
  return JS_UNDEFINED;
}

JSValue tls_status(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  unsigned char *response;
  long length = openssl.SSL_get_tlsext_status_ocsp_resp(session->ssl, &response);
  return length > 0 ? rt_buffer_copy(ctx, response, (size_t)length) : JS_NULL;
}
