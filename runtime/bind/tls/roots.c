/* The system's authorities, which are in a hashed folder, a bundle file, or both. */
#include <assert.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "bind/tls/private.h"

/* The slot in which a store keeps the path of a bundle that it has yet to read. */
enum {
  UNREAD_BUNDLE = 0
};

const char *tls_roots_file(void) {
  const char *standard = openssl.X509_get_default_cert_file();
  /* Some releases of Debian and Ubuntu have no link from OpenSSL's path to their bundle. */
  return access(standard, R_OK) == 0 ? standard : "/etc/ssl/certs/ca-certificates.crt";
}

/* Certificates in a hashed folder are read as they are needed; a whole bundle takes 50 ms. */
static bool use_hashed_folder(X509_STORE *store) {
  if (getenv("SSL_CERT_FILE") != NULL || getenv("SSL_CERT_DIR") != NULL)
    return false;
  const char *folder = openssl.X509_get_default_cert_dir();
  char pattern[PATH_MAX];
  glob_t links;
  snprintf(pattern, sizeof pattern, "%s/*.0", folder);
  bool is_hashed = glob(pattern, GLOB_NOSORT, NULL, &links) == 0;
  globfree(&links);
  return is_hashed && openssl.X509_STORE_load_path(store, folder) &&
         openssl.X509_STORE_set_ex_data(store, UNREAD_BUNDLE, (void *)tls_roots_file());
}

X509_STORE *tls_new_system_store(void) {
  X509_STORE *store = openssl.X509_STORE_new();
  const char *extra = getenv("NODE_EXTRA_CA_CERTS");
  if (store == NULL)
    return NULL;
  if (!use_hashed_folder(store))
    openssl.X509_STORE_set_default_paths(store);
  if (extra != NULL && *extra != '\0' && !openssl.X509_STORE_load_file(store, extra)) {
    fprintf(stderr, "Warning: no certificates could be read from %s\n", extra);
  }
  return store;
}

/* Whether the store has gained anything. */
static bool read_bundle(X509_STORE *store) {
  const char *path = openssl.X509_STORE_get_ex_data(store, UNREAD_BUNDLE);
  if (path == NULL)
    return false;
  openssl.X509_STORE_set_ex_data(store, UNREAD_BUNDLE, NULL);
  openssl.ERR_set_mark();
  bool loaded = openssl.X509_STORE_load_file(store, path);
  openssl.ERR_pop_to_mark();
  return loaded;
}

/* A check can run only once, so a copy runs and passes on its result. */
static void verify_again(X509_STORE_CTX *check, X509_STORE *store) {
  assert(openssl.X509_STORE_CTX_get_error(check) != X509_V_OK);
  X509_STORE_CTX *copy = openssl.X509_STORE_CTX_new();
  if (copy != NULL &&
      openssl.X509_STORE_CTX_init(copy, store, openssl.X509_STORE_CTX_get0_cert(check),
                                  openssl.X509_STORE_CTX_get0_untrusted(check)) &&
      openssl.X509_VERIFY_PARAM_set1(openssl.X509_STORE_CTX_get0_param(copy),
                                     openssl.X509_STORE_CTX_get0_param(check))) {
    openssl.X509_STORE_CTX_set_verify_cb(copy, openssl.X509_STORE_CTX_get_verify_cb(check));
    if (openssl.X509_verify_cert(copy) > 0) {
      openssl.X509_STORE_CTX_set_error(check, openssl.X509_STORE_CTX_get_error(copy));
      openssl.X509_STORE_CTX_set0_verified_chain(check, openssl.X509_STORE_CTX_get1_chain(copy));
    }
  }
  openssl.X509_STORE_CTX_free(copy);
}

int tls_verify_chain(X509_STORE_CTX *check, void *unused) {
  int status = openssl.X509_verify_cert(check);
  X509_STORE *store = openssl.X509_STORE_CTX_get0_store(check);
  if (openssl.X509_STORE_CTX_get_error(check) != X509_V_OK && read_bundle(store))
    verify_again(check, store);
  return status > 0;
}
