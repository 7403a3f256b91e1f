#include <stdlib.h>

#include "bind/crypto/private.h"

/* The builder copies nothing until the end, so each value makes a list of its own. */
static OSSL_PARAM *single_param(JSContext *ctx, const char *name, JSValueConst value) {
  OSSL_PARAM_BLD *builder = libcrypto.OSSL_PARAM_BLD_new();
  const char *text = NULL;
  BIGNUM *number = NULL;
  rt_bytes bytes;
  int64_t integer;
  bool added = false;
  if (builder == NULL) {
    JS_ThrowOutOfMemory(ctx);
  } else if (JS_IsString(value)) {
    added = (text = rt_to_cstring(ctx, value)) &&
            libcrypto.OSSL_PARAM_BLD_push_utf8_string(builder, name, text, 0);
  } else if (JS_IsNumber(value)) {
    added = rt_to_int64(ctx, value, &integer) == 0 &&
            libcrypto.OSSL_PARAM_BLD_push_int64(builder, name, integer);
  } else if (rt_is_array(value)) {
    JSValue digits = JS_GetPropertyUint32(ctx, value, 0);
    added = rt_to_bytes(ctx, digits, &bytes) == 0 &&
            (number = libcrypto.BN_bin2bn(bytes.data, bytes.length, NULL)) &&
            libcrypto.OSSL_PARAM_BLD_push_BN(builder, name, number);
    JS_FreeValue(ctx, digits);
  } else {
    added = rt_to_bytes(ctx, value, &bytes) == 0 &&
            libcrypto.OSSL_PARAM_BLD_push_octet_string(builder, name, bytes.data, bytes.length);
  }
  OSSL_PARAM *list = added ? libcrypto.OSSL_PARAM_BLD_to_param(builder) : NULL;
  libcrypto.OSSL_PARAM_BLD_free(builder);
  libcrypto.BN_clear_free(number);
  JS_FreeCString(ctx, text);
  return list;
}

/* Lists point at their names. There are a few dozen, all from our own code, and they are kept. */
static const char *lasting_name(JSContext *ctx, JSAtom atom) {
  static _Thread_local struct {
    JSAtom atom;
    char text[32];
  } * names;
  const int capacity = 96;
  if (names == NULL && (names = js_calloc(ctx, capacity, sizeof *names)) == NULL)
    return NULL;
  int i = 0;
  while (i < capacity - 1 && names[i].atom != JS_ATOM_NULL && names[i].atom != atom)
    i++;
  if (names[i].atom == atom)
    return names[i].text;
  const char *text = names[i].atom == JS_ATOM_NULL ? JS_AtomToCString(ctx, atom) : NULL;
  if (text == NULL)
    return NULL;
  snprintf(names[i].text, sizeof names[i].text, "%s", text);
  names[i].atom = rt_atom(ctx, text);
  JS_FreeCString(ctx, text);
  return names[i].text;
}

OSSL_PARAM *crypto_to_params(JSContext *ctx, JSValueConst object) {
  enum {
    MOST = 16
  };
  JSPropertyEnum *keys;
  uint32_t key_count;
  if (JS_GetOwnPropertyNames(ctx, &keys, &key_count, object, JS_GPN_STRING_MASK) < 0)
    return NULL;
  OSSL_PARAM *singles[MOST];
  OSSL_PARAM joined[MOST + 1] = {{0}};
  int count = 0;
  bool failed = key_count > MOST;
  for (uint32_t i = 0; i < key_count && !failed; i++) {
    JSValue value = JS_GetProperty(ctx, object, keys[i].atom);
    if (JS_IsUndefined(value))
      continue;
    const char *name = JS_IsException(value) ? NULL : lasting_name(ctx, keys[i].atom);
    OSSL_PARAM *single = name ? single_param(ctx, name, value) : NULL;
    JS_FreeValue(ctx, value);
    failed = single == NULL;
    if (failed)
      break;
    joined[count] = *single;
    singles[count++] = single;
  }
  OSSL_PARAM *params = failed ? NULL : libcrypto.OSSL_PARAM_dup(joined);
  while (count > 0)
    libcrypto.OSSL_PARAM_free(singles[--count]);
  JS_FreePropertyEnum(ctx, keys, key_count);
  if (params == NULL && !JS_HasException(ctx))
    rt_openssl_throw(ctx, "Invalid parameters");
  return params;
}
