/* The Session class: one end of a TLS connection, between two buffers in memory. */
#include <limits.h>
#include <string.h>

#include "bind/openssl/x509.h"
#include "bind/tls/private.h"

enum {
  PLAIN_BYTES = 64 * 1024,
  MAX_KEYING_BYTES = 64 * 1024
};

static rt_class session_class;

/* The handshake always goes on: JavaScript checks the verification result before any data passes.
 */
static int defer_verdict(int trusted, X509_STORE_CTX *store) {
  return 1;
}

static int await_choice(SSL *ssl, void *data) {
  return ((tls_session *)data)->choosing ? -1 : 1;
}

static int keep_offered(SSL *ssl, SSL_SESSION *offered) {
  tls_session *session = openssl.SSL_get_ex_data(ssl, 0);
  if (openssl.SSL_is_server(ssl) && !session->stores)
    return 0;
  openssl.SSL_SESSION_free(session->offered);
  session->offered = offered;
  return 1;
}

static int select_protocol(SSL *ssl, const unsigned char **chosen, unsigned char *length,
                           const unsigned char *theirs, unsigned their_length, void *unused) {
  tls_session *session = openssl.SSL_get_ex_data(ssl, 0);
  if (session->protocols_length == 0)
    return SSL_TLSEXT_ERR_NOACK;
  int status = openssl.SSL_select_next_proto((unsigned char **)chosen, length, session->protocols,
                                             session->protocols_length, theirs, their_length);
  return status == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_ALERT_FATAL;
}

static int accept_name(SSL *ssl, int *alert, void *unused) {
  return SSL_TLSEXT_ERR_OK;
}

void tls_prepare_for_sessions(SSL_CTX *context) {
  openssl.SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_BOTH | SSL_SESS_CACHE_NO_INTERNAL);
  openssl.SSL_CTX_sess_set_new_cb(context, keep_offered);
  openssl.SSL_CTX_set_alpn_select_cb(context, select_protocol, NULL);
  openssl.SSL_CTX_set_tlsext_servername_callback(context, accept_name);
}

static JSValue receive(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  rt_bytes bytes;
  if (rt_to_bytes(ctx, argv[0], &bytes) < 0)
    return JS_EXCEPTION;
  bool ok =
      bytes.length == 0 || (bytes.length <= INT_MAX &&
                            openssl.BIO_write(session->input, bytes.data, (int)bytes.length) > 0);
  return ok ? JS_UNDEFINED : JS_ThrowOutOfMemory(ctx);
}

static JSValue take_output(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  int length = (int)openssl.BIO_ctrl(session->output, BIO_CTRL_PENDING, 0, NULL);
  if (length <= 0)
    return JS_UNDEFINED;
  uint8_t *data;
  JSValue buffer = rt_buffer_new(ctx, (size_t)length, &data);
  if (!JS_IsException(buffer))
    openssl.BIO_read(session->output, data, length);
  return buffer;
}

static JSValue handshake(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  switch (openssl.SSL_get_error(session->ssl, openssl.SSL_do_handshake(session->ssl))) {
  case SSL_ERROR_NONE: return JS_NewString(ctx, "done");
  case SSL_ERROR_WANT_READ: return JS_NewString(ctx, "waiting");
  case SSL_ERROR_WANT_CLIENT_HELLO_CB: return JS_NewString(ctx, "looking up");
  case SSL_ERROR_WANT_X509_LOOKUP: return JS_NewString(ctx, "choosing");
  default: return rt_openssl_throw(ctx, "The TLS handshake failed");
  }
}

/* Switching to the context itself would also replace the server's ciphers and other limits. */
static bool take_identity(tls_session *session, SSL_CTX *from) {
  SSL *ssl = session->ssl;
  openssl.SSL_certs_clear(ssl);
  for (int step = SSL_CERT_SET_FIRST; openssl.SSL_CTX_set_current_cert(from, step);
       step = SSL_CERT_SET_NEXT) {
    STACK_OF(X509) *chain = NULL;
    openssl.SSL_CTX_get0_chain_certs(from, &chain);
    if (!openssl.SSL_use_cert_and_key(ssl, openssl.SSL_CTX_get0_certificate(from),
                                      openssl.SSL_CTX_get0_privatekey(from), chain, 1))
      return false;
  }
  STACK_OF(X509_NAME) *names = openssl.SSL_dup_CA_list(openssl.SSL_CTX_get_client_CA_list(from));
  X509_STORE *store = openssl.SSL_CTX_get_cert_store(from);
  openssl.SSL_set_client_CA_list(ssl, names);
  if (names == NULL || !openssl.SSL_set1_verify_cert_store(ssl, store) ||
      !openssl.SSL_set1_chain_cert_store(ssl, store))
    return false;
  session->chosen_store = store;
  return true;
}

static JSValue choose(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  if (!JS_IsUndefined(argv[0])) {
    tls_context *context = rt_unwrap(ctx, argv[0], &tls_context_class);
    if (context == NULL)
      return JS_EXCEPTION;
    if (openssl.SSL_get_verify_mode(session->ssl) != SSL_VERIFY_NONE)
      tls_load_roots(context);
    if (!take_identity(session, context->ssl))
      return rt_openssl_throw(ctx, "The chosen context could not be used");
  }
  session->choosing = false;
  return JS_UNDEFINED;
}

/* One record at a time, so that an error never overtakes the data before it. */
static JSValue read_plain(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  char plain[PLAIN_BYTES];
  int count = openssl.SSL_read(session->ssl, plain, sizeof plain);
  switch (openssl.SSL_get_error(session->ssl, count)) {
  case SSL_ERROR_NONE: return rt_buffer_copy(ctx, plain, (size_t)count);
  case SSL_ERROR_WANT_READ: return JS_UNDEFINED;
  case SSL_ERROR_ZERO_RETURN: return JS_NULL;
  default: return rt_openssl_throw(ctx, "A TLS record could not be read");
  }
}

static JSValue write_plain(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  rt_bytes bytes;
  size_t written;
  if (rt_to_bytes(ctx, argv[0], &bytes) < 0)
    return JS_EXCEPTION;
  if (bytes.length == 0 || openssl.SSL_write_ex(session->ssl, bytes.data, bytes.length, &written)) {
    return JS_UNDEFINED;
  }
  return rt_openssl_throw(ctx, "A TLS record could not be written");
}

static JSValue shut_down(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  openssl.SSL_shutdown(session->ssl);
  return JS_UNDEFINED;
}

static void finalize(JSRuntime *engine, void *self) {
  tls_session *ended = self;
  openssl.SSL_free(ended->ssl);
  openssl.SSL_SESSION_free(ended->offered);
  openssl.SSL_SESSION_free(ended->stored);
  openssl.BIO_free(ended->key_log);
  js_free_rt(engine, ended->protocols);
  *ended = (tls_session){0};
}

static JSValue close_session(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  finalize(JS_GetRuntime(ctx), session);
  return JS_UNDEFINED;
}

static JSValue set_servername(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  const char *name = rt_to_cstring(ctx, argv[0]);
  if (name == NULL)
    return JS_EXCEPTION;
  bool ok = openssl.SSL_set_tlsext_host_name(session->ssl, name);
  JS_FreeCString(ctx, name);
  return ok ? JS_UNDEFINED : rt_openssl_throw(ctx, "The server name is invalid");
}

static JSValue set_protocols(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  rt_bytes wire;
  if (rt_to_bytes(ctx, argv[0], &wire) < 0)
    return JS_EXCEPTION;
  /* A server makes this call only because it checks the format. */
  if (wire.length > UINT16_MAX ||
      openssl.SSL_set_alpn_protos(session->ssl, wire.data, (unsigned)wire.length) != 0) {
    return rt_throw(ctx, RT_TYPE_ERROR, "ERR_INVALID_ARG_VALUE",
                    "The list of ALPN protocols is malformed");
  }
  unsigned char *copy = js_realloc(ctx, session->protocols, wire.length + 1);
  if (copy == NULL)
    return JS_EXCEPTION;
  session->protocols = memcpy(copy, wire.data, wire.length);
  session->protocols_length = (unsigned)wire.length;
  return JS_UNDEFINED;
}

static JSValue set_session(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  rt_bytes der;
  if (rt_to_bytes(ctx, argv[0], &der) < 0)
    return JS_EXCEPTION;
  const unsigned char *cursor = der.data;
  SSL_SESSION *earlier = openssl.d2i_SSL_SESSION(NULL, &cursor, (long)der.length);
  bool ok = earlier != NULL && openssl.SSL_set_session(session->ssl, earlier);
  openssl.SSL_SESSION_free(earlier);
  return ok ? JS_UNDEFINED : rt_openssl_throw(ctx, "The TLS session is invalid");
}

static JSValue encode_session(JSContext *ctx, const SSL_SESSION *state) {
  unsigned char *der = NULL;
  int length = state != NULL ? openssl.i2d_SSL_SESSION(state, &der) : 0;
  return rt_openssl_take_der(ctx, der, length);
}

static JSValue get_session(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  return encode_session(ctx, openssl.SSL_get_session(session->ssl));
}

static JSValue new_session_id(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  unsigned length;
  if (session->offered == NULL)
    return JS_UNDEFINED;
  const unsigned char *id = openssl.SSL_SESSION_get_id(session->offered, &length);
  return rt_buffer_copy(ctx, id, length);
}

static JSValue take_new_session(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  JSValue der = encode_session(ctx, session->offered);
  openssl.SSL_SESSION_free(session->offered);
  session->offered = NULL;
  return der;
}

static JSValue verify_error(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  long verdict = openssl.SSL_get0_peer_certificate(session->ssl) != NULL
                     ? openssl.SSL_get_verify_result(session->ssl)
                     : X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT;
  if (verdict == X509_V_OK)
    return JS_UNDEFINED;
  JSValue pair = JS_NewArray(ctx);
  return rt_unless_failed(
      ctx, pair,
      rt_set_index(ctx, pair, 0, JS_NewInt64(ctx, verdict)) ||
          rt_set_index(ctx, pair, 1,
                       JS_NewString(ctx, openssl.X509_verify_cert_error_string(verdict))));
}

static JSValue certificates(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  bool own = JS_ToBool(ctx, argv[0]);
  X509 *first = own ? openssl.SSL_get_certificate(session->ssl)
                    : openssl.SSL_get0_peer_certificate(session->ssl);
  STACK_OF(X509) *chain = own ? NULL : openssl.SSL_get0_verified_chain(session->ssl);
  JSValue list = JS_NewArray(ctx);
  bool failed = first != NULL && rt_set_index(ctx, list, 0, rt_x509_describe(ctx, first));
  for (int i = 1; i < TLS_STACK_COUNT(chain) && !failed; i++) {
    failed = rt_set_index(ctx, list, (uint32_t)i, rt_x509_describe(ctx, TLS_STACK_ITEM(chain, i)));
  }
  return rt_unless_failed(ctx, list, failed);
}

static JSValue describe_cipher(JSContext *ctx, const SSL_CIPHER *cipher) {
  if (cipher == NULL)
    return JS_UNDEFINED;
  JSValue facts = JS_NewObject(ctx);
  return rt_unless_failed(
      ctx, facts,
      rt_set(ctx, facts, "name", JS_NewString(ctx, openssl.SSL_CIPHER_get_name(cipher))) ||
          rt_set(ctx, facts, "standardName",
                 JS_NewString(ctx, openssl.SSL_CIPHER_standard_name(cipher))) ||
          rt_set(ctx, facts, "version", JS_NewString(ctx, openssl.SSL_CIPHER_get_version(cipher))));
}

static JSValue describe(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  const SSL *ssl = session->ssl;
  const char *name = openssl.SSL_get_servername(ssl, TLSEXT_NAMETYPE_host_name);
  const unsigned char *alpn;
  unsigned alpn_length;
  openssl.SSL_get0_alpn_selected(ssl, &alpn, &alpn_length);
  JSValue facts = JS_NewObject(ctx);
  return rt_unless_failed(
      ctx, facts,
      rt_set(ctx, facts, "protocol", JS_NewString(ctx, openssl.SSL_get_version(ssl))) ||
          rt_set(ctx, facts, "cipher", describe_cipher(ctx, openssl.SSL_get_current_cipher(ssl))) ||
          rt_set(ctx, facts, "reused", JS_NewBool(ctx, openssl.SSL_session_reused(ssl))) ||
          (name != NULL && rt_set(ctx, facts, "servername", rt_string_from_cstring(ctx, name))) ||
          (alpn_length > 0 &&
           rt_set(ctx, facts, "alpn", rt_string_from_latin1(ctx, alpn, alpn_length))));
}

static JSValue ephemeral_key(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  EVP_PKEY *key = NULL;
  JSValue facts = JS_NewObject(ctx);
  if (!openssl.SSL_get_peer_tmp_key(session->ssl, &key))
    return facts;
  char group[64];
  bool is_dh = openssl.EVP_PKEY_is_a(key, "DH");
  const char *name = openssl.EVP_PKEY_is_a(key, "EC") &&
                             openssl.EVP_PKEY_get_group_name(key, group, sizeof group, NULL)
                         ? group
                         : openssl.EVP_PKEY_get0_type_name(key);
  bool failed = rt_set(ctx, facts, "type", JS_NewString(ctx, is_dh ? "DH" : "ECDH")) ||
                (!is_dh && name != NULL && rt_set(ctx, facts, "name", JS_NewString(ctx, name))) ||
                rt_set(ctx, facts, "size", JS_NewInt32(ctx, openssl.EVP_PKEY_get_bits(key)));
  openssl.EVP_PKEY_free(key);
  return rt_unless_failed(ctx, facts, failed);
}

static JSValue set_max_fragment(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  int32_t bytes;
  if (rt_to_int32(ctx, argv[0], &bytes) < 0)
    return JS_EXCEPTION;
  return JS_NewBool(ctx, openssl.SSL_set_max_send_fragment(session->ssl, bytes) == 1);
}

static JSValue finished_message(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  char message[EVP_MAX_MD_SIZE];
  size_t length = (JS_ToBool(ctx, argv[0])
                       ? openssl.SSL_get_finished
                       : openssl.SSL_get_peer_finished)(session->ssl, message, sizeof message);
  return length > 0 && length <= sizeof message ? rt_buffer_copy(ctx, message, length)
                                                : JS_UNDEFINED;
}

static JSValue export_keying_material(JSContext *ctx, tls_session *session, JSValueConst *argv) {
  size_t length;
  rt_text label;
  rt_bytes context = {0};
  uint8_t *data;
  if (rt_to_size(ctx, argv[0], MAX_KEYING_BYTES, &length) < 0)
    return JS_EXCEPTION;
  JSValue buffer = rt_buffer_new(ctx, length, &data);
  if (JS_IsException(buffer) ||
      (!JS_IsUndefined(argv[2]) && rt_to_bytes(ctx, argv[2], &context) < 0) ||
      rt_to_utf8(ctx, argv[1], &label) < 0) {
    return rt_unless_failed(ctx, buffer, true);
  }
  bool ok =
      openssl.SSL_export_keying_material(session->ssl, data, length, label.data, label.length,
                                         context.data, context.length, context.data != NULL) == 1;
  rt_text_free(ctx, &label);
  if (!ok)
    rt_openssl_throw(ctx, "No keying material could be exported");
  return rt_unless_failed(ctx, buffer, !ok);
}

static const struct {
  const char *name;
  tls_method *call;
} actions[] = {
    {"receive", receive},
    {"takeOutput", take_output},
    {"handshake", handshake},
    {"choose", choose},
    {"read", read_plain},
    {"write", write_plain},
    {"shutdown", shut_down},
    {"close", close_session},
    {"setServername", set_servername},
    {"setProtocols", set_protocols},
    {"setSession", set_session},
    {"getSession", get_session},
    {"takeNewSession", take_new_session},
    {"newSessionId", new_session_id},
    {"watch", tls_watch},
    {"takeKeyLog", tls_take_key_log},
    {"wantedSession", tls_wanted_session},
    {"restoreSession", tls_restore_session},
    {"requestStatus", tls_request_status},
    {"statusRequest", tls_status_request},
    {"setStatus", tls_set_status},
    {"status", tls_status},
    {"verifyError", verify_error},
    {"certificates", certificates},
    {"describe", describe},
    {"ephemeralKey", ephemeral_key},
    {"setMaxSendFragment", set_max_fragment},
    {"finishedMessage", finished_message},
    {"exportKeyingMaterial", export_keying_material},
};

static JSValue call_method(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int index) {
  tls_session *session = rt_unwrap(ctx, self, &session_class);
  if (session == NULL)
    return JS_EXCEPTION;
  /* Otherwise SSL_get_error would report an error that an earlier call left queued. */
  openssl.ERR_clear_error();
  return session->ssl != NULL ? actions[index].call(ctx, session, argv) : JS_UNDEFINED;
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  tls_context *context = rt_unwrap(ctx, argv[0], &tls_context_class);
  int32_t verify_mode;
  if (context == NULL || rt_to_int32(ctx, argv[2], &verify_mode) < 0)
    return JS_EXCEPTION;
  tls_session *session;
  JSValue object = rt_object_new(ctx, &session_class, new_target, &session);
  if (JS_IsException(object))
    return object;
  if (!JS_ToBool(ctx, argv[1]) || verify_mode != SSL_VERIFY_NONE)
    tls_load_roots(context);
  SSL *ssl = session->ssl = openssl.SSL_new(context->ssl);
  if (ssl != NULL) {
    session->input = openssl.BIO_new(openssl.BIO_s_mem());
    session->output = openssl.BIO_new(openssl.BIO_s_mem());
    openssl.SSL_set_bio(ssl, session->input, session->output);
  }
  if (session->input == NULL || session->output == NULL ||
      !openssl.SSL_set_ex_data(ssl, 0, session)) {
    JS_FreeValue(ctx, object);
    return JS_ThrowOutOfMemory(ctx);
  }
  (JS_ToBool(ctx, argv[1]) ? openssl.SSL_set_accept_state : openssl.SSL_set_connect_state)(ssl);
  openssl.SSL_set_verify(ssl, verify_mode, defer_verdict);
  memcpy(session->context_id, context->id, sizeof context->id);
  session->choosing = JS_ToBool(ctx, argv[3]);
  if (session->choosing)
    openssl.SSL_set_cert_cb(ssl, await_choice, session);
  return object;
}

static JSCFunctionListEntry methods[RT_COUNT(actions)];

static rt_class session_class = {
    .name = "Session",
    .size = sizeof(tls_session),
    .construct = construct,
    .construct_length = 4,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .finalize = finalize,
};

static void list_methods(void) {
  for (int i = 0; i < RT_COUNT(actions); i++) {
    methods[i] = (JSCFunctionListEntry)JS_CFUNC_MAGIC_DEF(actions[i].name, 3, call_method, i);
  }
}

int tls_export_session(JSContext *ctx, JSValueConst exports) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, list_methods);
  return rt_class_export(ctx, exports, &session_class);
}
