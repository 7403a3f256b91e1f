/* The functions of libcrypto that this binding calls. */
#ifndef RT_BIND_CRYPTO_LIBRARY_H
#define RT_BIND_CRYPTO_LIBRARY_H

#include <openssl/core_names.h>
#include <openssl/decoder.h>
#include <openssl/ec.h>
#include <openssl/encoder.h>
#include <openssl/err.h>
#include <openssl/kdf.h>
#include <openssl/param_build.h>
#include <openssl/pem.h>
#include <openssl/provider.h>
#include <openssl/x509v3.h>

#include "bind/openssl/library.h"

/* clang-format off */
#define LIBCRYPTO_FUNCTIONS(X) \
  X(BIO_ctrl) X(BIO_free) X(BIO_new_mem_buf) X(BN_bin2bn) X(BN_bn2bin) X(BN_clear_free) \
  X(BN_num_bits) X(CRYPTO_clear_free) X(CRYPTO_free) X(EC_get_builtin_curves) X(ERR_clear_error) \
  X(ERR_get_error) X(EVP_CIPHER_CTX_ctrl) X(EVP_CIPHER_CTX_free) X(EVP_CIPHER_CTX_get_iv_length) \
  X(EVP_CIPHER_CTX_get_key_length) X(EVP_CIPHER_CTX_new) X(EVP_CIPHER_CTX_set_params) \
  X(EVP_CIPHER_do_all_sorted) X(EVP_CIPHER_fetch) X(EVP_CIPHER_free) \
  X(EVP_CIPHER_get_block_size) X(EVP_CIPHER_get_flags) X(EVP_CIPHER_get_iv_length) \
  X(EVP_CIPHER_get_key_length) X(EVP_CIPHER_get_mode) X(EVP_CIPHER_get_nid) \
  X(EVP_CipherFinal_ex) X(EVP_CipherInit_ex2) X(EVP_CipherUpdate) X(EVP_DigestFinalXOF) \
  X(EVP_DigestFinal_ex) X(EVP_DigestInit_ex) X(EVP_DigestSign) X(EVP_DigestSignInit_ex) \
  X(EVP_DigestUpdate) X(EVP_DigestVerify) X(EVP_DigestVerifyInit_ex) X(EVP_KDF_CTX_free) \
  X(EVP_KDF_CTX_new) X(EVP_KDF_derive) X(EVP_KDF_fetch) X(EVP_KDF_free) X(EVP_MAC_CTX_free) \
  X(EVP_MAC_CTX_new) X(EVP_MAC_fetch) X(EVP_MAC_final) X(EVP_MAC_free) X(EVP_MAC_init) X(EVP_MAC_update) \
  X(EVP_MD_CTX_copy_ex) X(EVP_MD_CTX_free) X(EVP_MD_CTX_get0_md) X(EVP_MD_CTX_new) \
  X(EVP_MD_do_all_sorted) X(EVP_MD_fetch) X(EVP_MD_free) X(EVP_MD_get0_name) X(EVP_MD_get_size) \
  X(EVP_PKEY_CTX_free) X(EVP_PKEY_CTX_new_from_name) X(EVP_PKEY_CTX_new_from_pkey) \
  X(EVP_PKEY_CTX_set_params) X(EVP_PKEY_decrypt) X(EVP_PKEY_decrypt_init_ex) X(EVP_PKEY_derive) \
  X(EVP_PKEY_derive_init_ex) X(EVP_PKEY_derive_set_peer) X(EVP_PKEY_encrypt) \
  X(EVP_PKEY_encrypt_init_ex) X(EVP_PKEY_eq) X(EVP_PKEY_free) X(EVP_PKEY_fromdata) \
  X(EVP_PKEY_fromdata_init) X(EVP_PKEY_generate) X(EVP_PKEY_get0_type_name) \
  X(EVP_PKEY_get_bn_param) X(EVP_PKEY_get_octet_string_param) X(EVP_PKEY_get_size) \
  X(EVP_PKEY_get_utf8_string_param) X(EVP_PKEY_keygen_init) X(EVP_PKEY_sign) \
  X(EVP_PKEY_sign_init_ex) X(EVP_PKEY_up_ref) X(EVP_PKEY_verify) X(EVP_PKEY_verify_init_ex) \
  X(EVP_PKEY_verify_recover) X(EVP_PKEY_verify_recover_init_ex) X(EVP_get_digestbyname) \
  X(OBJ_nid2sn) X(OPENSSL_init_crypto) X(OSSL_PROVIDER_try_load) X(OSSL_DECODER_CTX_free) X(OSSL_DECODER_CTX_new_for_pkey) \
  X(OSSL_DECODER_CTX_set_pem_password_cb) X(OSSL_DECODER_from_bio) X(OSSL_ENCODER_CTX_free) \
  X(OSSL_ENCODER_CTX_new_for_pkey) X(OSSL_ENCODER_CTX_set_cipher) \
  X(OSSL_ENCODER_CTX_set_pem_password_cb) X(OSSL_ENCODER_to_data) X(OSSL_PARAM_BLD_free) \
  X(OSSL_PARAM_BLD_new) X(OSSL_PARAM_BLD_push_BN) X(OSSL_PARAM_BLD_push_int64) \
  X(OSSL_PARAM_BLD_push_octet_string) X(OSSL_PARAM_BLD_push_utf8_string) \
  X(OSSL_PARAM_BLD_to_param) X(OSSL_PARAM_dup) X(OSSL_PARAM_free) X(OSSL_PARAM_get_size_t) \
  X(OSSL_PARAM_locate) X(OpenSSL_version_num) X(PEM_read_bio_PrivateKey) X(PEM_read_bio_X509) \
  X(X509_check_ca) X(X509_check_email) X(X509_check_host) X(X509_check_ip_asc) \
  X(X509_check_issued) X(X509_free) X(X509_get_pubkey) X(X509_verify) X(d2i_X509)
/* clang-format on */

extern struct libcrypto { LIBCRYPTO_FUNCTIONS(RT_OPENSSL_POINTER) } libcrypto;

/* The oldest error in this thread's queue, or 0. It empties the queue. */
unsigned long crypto_take_error(void);

#endif
