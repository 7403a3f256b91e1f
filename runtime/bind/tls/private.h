/* Shared by the files of the TLS binding. */
#ifndef RT_BIND_TLS_PRIVATE_H
#define RT_BIND_TLS_PRIVATE_H

#include <openssl/err.h>
#include <openssl/pkcs12.h>
#include <openssl/sha.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "bind/openssl/library.h"
#include "core/runtime.h"

/* clang-format off */
#define TLS_FUNCTIONS(X) \
  X(BIO_ctrl) X(BIO_free) X(BIO_new) X(BIO_new_mem_buf) X(BIO_puts) X(BIO_read) X(BIO_s_mem) \
  X(BIO_write) X(CRYPTO_free) X(CRYPTO_memdup) X(ERR_clear_error) X(ERR_pop_to_mark) \
  X(ERR_set_mark) X(EVP_PKEY_free) X(EVP_PKEY_get0_type_name) X(EVP_PKEY_get_bits) \
  X(EVP_PKEY_get_group_name) X(EVP_PKEY_is_a) X(OPENSSL_sk_free) X(OPENSSL_sk_num) \
  X(OPENSSL_sk_value) X(PEM_read_bio_Parameters) X(PEM_read_bio_PrivateKey) \
  X(PEM_read_bio_X509_AUX) X(PEM_read_bio_X509_CRL) X(PKCS12_free) X(PKCS12_parse) X(SHA256) \
  X(SSL_CIPHER_get_name) X(SSL_CIPHER_get_version) X(SSL_CIPHER_standard_name) \
  X(SSL_CONF_CTX_free) X(SSL_CONF_CTX_new) X(SSL_CONF_CTX_set_flags) X(SSL_CONF_CTX_set_ssl_ctx) \
  X(SSL_CONF_cmd) X(SSL_CTX_add_client_CA) X(SSL_CTX_callback_ctrl) X(SSL_CTX_ctrl) \
  X(SSL_CTX_free) X(SSL_CTX_get0_certificate) X(SSL_CTX_get0_param) X(SSL_CTX_get0_privatekey) \
  X(SSL_CTX_get_cert_store) X(SSL_CTX_get_ciphers) X(SSL_CTX_get_client_CA_list) X(SSL_CTX_new) \
  X(SSL_CTX_sess_set_get_cb) X(SSL_CTX_sess_set_new_cb) X(SSL_CTX_set0_tmp_dh_pkey) \
  X(SSL_CTX_set1_cert_store) X(SSL_CTX_set_alpn_select_cb) X(SSL_CTX_set_cert_store) \
  X(SSL_CTX_set_cert_verify_callback) X(SSL_CTX_set_client_hello_cb) \
  X(SSL_CTX_set_keylog_callback) X(SSL_CTX_set_options) X(SSL_CTX_set_session_id_context) \
  X(SSL_CTX_set_timeout) X(SSL_CTX_use_PrivateKey) X(SSL_CTX_use_certificate) X(SSL_SESSION_free) \
  X(SSL_SESSION_get_id) X(SSL_certs_clear) X(SSL_client_hello_get0_ext) \
  X(SSL_client_hello_get0_session_id) X(SSL_ctrl) X(SSL_do_handshake) X(SSL_dup_CA_list) \
  X(SSL_export_keying_material) X(SSL_free) X(SSL_get0_alpn_selected) X(SSL_get0_peer_certificate) \
  X(SSL_get0_verified_chain) X(SSL_get_SSL_CTX) X(SSL_get_certificate) X(SSL_get_current_cipher) \
  X(SSL_get_error) X(SSL_get_ex_data) X(SSL_get_finished) X(SSL_get_peer_finished) \
  X(SSL_get_servername) X(SSL_get_session) X(SSL_get_verify_mode) X(SSL_get_verify_result) \
  X(SSL_get_version) X(SSL_is_server) X(SSL_new) X(SSL_read) X(SSL_select_next_proto) \
  X(SSL_session_reused) X(SSL_set_accept_state) X(SSL_set_alpn_protos) X(SSL_set_bio) \
  X(SSL_set_cert_cb) X(SSL_set_client_CA_list) X(SSL_set_connect_state) X(SSL_set_ex_data) \
  X(SSL_set_session) X(SSL_set_session_id_context) X(SSL_set_verify) X(SSL_shutdown) \
  X(SSL_use_cert_and_key) X(SSL_write_ex) X(TLS_method) X(X509_CRL_free) X(X509_STORE_CTX_free) \
  X(X509_STORE_CTX_get0_cert) X(X509_STORE_CTX_get0_param) X(X509_STORE_CTX_get0_store) \
  X(X509_STORE_CTX_get0_untrusted) X(X509_STORE_CTX_get1_chain) X(X509_STORE_CTX_get1_issuer) \
  X(X509_STORE_CTX_get_error) X(X509_STORE_CTX_get_verify_cb) X(X509_STORE_CTX_init) \
  X(X509_STORE_CTX_new) X(X509_STORE_CTX_set0_verified_chain) X(X509_STORE_CTX_set_error) \
  X(X509_STORE_CTX_set_verify_cb) X(X509_STORE_add_cert) X(X509_STORE_add_crl) \
  X(X509_STORE_get_ex_data) X(X509_STORE_load_file) X(X509_STORE_load_path) X(X509_STORE_new) \
  X(X509_STORE_set_default_paths) X(X509_STORE_set_ex_data) X(X509_STORE_set_flags) \
  X(X509_VERIFY_PARAM_set1) X(X509_VERIFY_PARAM_set_flags) X(X509_check_issued) X(X509_free) \
  X(X509_get_default_cert_dir) X(X509_get_default_cert_file) X(X509_up_ref) X(X509_verify_cert) \
  X(X509_verify_cert_error_string) X(d2i_PKCS12_bio) X(d2i_SSL_SESSION) X(i2d_SSL_SESSION) \
  X(i2d_X509)
/* clang-format on */

extern struct tls_library { TLS_FUNCTIONS(RT_OPENSSL_POINTER) } openssl;

/* OpenSSL's own stack macros would need the library at link time. */
#define TLS_STACK_COUNT(stack) openssl.OPENSSL_sk_num((const OPENSSL_STACK *)(stack))
#define TLS_STACK_ITEM(stack, index) openssl.OPENSSL_sk_value((const OPENSSL_STACK *)(stack), index)

typedef struct {
  SSL_CTX *ssl;
  bool trusts_system; /* and no others: it has, or will have, the store that such contexts share */
  unsigned char id[SHA256_DIGEST_LENGTH]; /* a digest of the session id context */
} tls_context;

typedef struct {
  SSL *ssl;
  BIO *input; /* both belong to `ssl` */
  BIO *output;
  SSL_SESSION *offered;
  unsigned char *protocols;
  unsigned protocols_length;
  bool choosing;
  X509_STORE *chosen_store; /* of the context chosen for a server name; `ssl` holds it */
  bool looking_up;          /* a server pauses to be told of the session that a client names */
  bool stores;              /* a server keeps its new sessions in `offered` */
  SSL_SESSION *stored;      /* the answer to that pause */
  BIO *key_log;             /* NULL unless it is wanted */
  unsigned char context_id[SHA256_DIGEST_LENGTH];
} tls_session;

typedef JSValue tls_method(JSContext *ctx, tls_session *session, JSValueConst *argv);

/* In events.c. */
tls_method tls_watch, tls_take_key_log, tls_wanted_session, tls_restore_session, tls_request_status,
    tls_status_request, tls_set_status, tls_status;
void tls_prepare_for_events(SSL_CTX *context);

extern rt_class tls_context_class;

int tls_export_session(JSContext *ctx, JSValueConst exports);

/* The path of the system's bundle of authorities. */
const char *tls_roots_file(void);

/* A store of the system's authorities and those of NODE_EXTRA_CA_CERTS. NULL if memory has run out.
 */
X509_STORE *tls_new_system_store(void);

/* Checks a peer's chain in OpenSSL's place, completing a system store if it has to. */
int tls_verify_chain(X509_STORE_CTX *check, void *unused);

/* Reads the system's authorities if the context is to trust them: only a session that will check
 * its peer needs that. */
void tls_load_roots(tls_context *context);

/* Gives a new context the callbacks that its sessions need. */
void tls_prepare_for_sessions(SSL_CTX *context);

#endif
