#include "support.h"

TEST(errors_have_names_and_messages) {
  char text[8];
#define CHECK_ERROR(name, message)                                                                 \
  CHECK_STR(uv_err_name(UV_##name), #name);                                                        \
  CHECK_STR(uv_strerror(UV_##name), message);
  UV_ERRNO_MAP(CHECK_ERROR)
  CHECK_STR(uv_err_name_r(UV_ECONNRESET, text, sizeof text), "ECONNRE");
  CHECK_STR(uv_strerror_r(-9999, text, sizeof text), "Unknown");
  CHECK(uv_translate_sys_error(EPIPE) == UV_EPIPE && uv_translate_sys_error(UV_EOF) == UV_EOF);
  CHECK_EQ(uv_version(), 0x013401);
}

TEST(addresses_convert_both_ways) {
  struct sockaddr_in four = loopback(80);
  struct sockaddr_in6 six;
  char text[64];
  CHECK_OK(uv_ip_name(ADDRESS(&four), text, sizeof text));
  CHECK_STR(text, "127.0.0.1");
  CHECK_EQ(uv_ip4_name(&four, text, 9), UV_ENOSPC);
  CHECK_OK(uv_ip6_addr("fe80:0:0::0:1%lo", 80, &six) || uv_ip6_name(&six, text, sizeof text));
  CHECK(strcmp(text, "fe80::1") == 0 && six.sin6_scope_id == 1);
  CHECK_EQ(uv_ip4_addr("01.2.3.4", 0, &four), UV_EINVAL);
  CHECK_EQ(uv_inet_pton(AF_UNIX, "", text), UV_EAFNOSUPPORT);
}

TEST(an_ip6_address_has_one_spelling) {
  static const char *const spellings[] = {"::",
                                          "::1",
                                          "::2",
                                          "1::",
                                          "::1.2.3.4",
                                          "::ffff:1.2.3.4",
                                          "::fffe:102:304",
                                          "::1:0:0:0:1",
                                          "::1:1:0:0:1:1",
                                          "0:0:1::1:1",
                                          "1:0:1:1:1:1:1:0",
                                          "1::1:0:0:1:1",
                                          "a:b:c:d:e:f:10:ffff"};
  for (size_t i = 0; i < COUNT_OF(spellings); i++) {
    char bytes[16], text[64];
    size_t length = strlen(spellings[i]);
    CHECK_OK(uv_inet_pton(AF_INET6, spellings[i], bytes));
    CHECK_EQ(uv_inet_ntop(AF_INET6, bytes, text, length), UV_ENOSPC);
    CHECK_OK(uv_inet_ntop(AF_INET6, bytes, text, length + 1));
    CHECK_STR(text, spellings[i]);
  }
}

static void random_text(uint64_t *seed, const char *alphabet, char *text, size_t size) {
  size_t length = random_below(seed, size);
  for (size_t i = 0; i < length; i++)
    text[i] = alphabet[random_below(seed, strlen(alphabet))];
  text[length] = '\0';
}

TEST(fuzzed_addresses_parse_as_in_the_c_library) {
  uint64_t seed = 1;
  int valid = 0;
  for (int i = 0; i < 200000; i++) {
    int family = i % 2 ? AF_INET : AF_INET6;
    char text[20], ours[16] = {0}, theirs[16] = {0}, again[64];
    random_text(&seed, family == AF_INET ? "0125.." : "01fF:::.g", text, sizeof text);
    bool parses = uv_inet_pton(family, text, ours) == 0;
    CHECK_EQ(parses, inet_pton(family, text, theirs));
    if (parses)
      CHECK_OK(uv_inet_ntop(family, ours, again, sizeof again) ||
               uv_inet_pton(family, again, ours) || memcmp(ours, theirs, 16) != 0);
    valid += parses;
  }
  CHECK(valid > 1000);
}

GYRE_TEST(fuzzed_names_are_encoded_or_refused) {
  uint64_t seed = 1;
  int encoded = 0;
  for (int i = 0; i < 20000; i++) {
    char name[400];
    uv_getaddrinfo_t req;
    random_text(&seed, "a.-\xc3\xa9\xe3\x80\x82\xf0\x9f\xed", name, i % 10 ? 6 : sizeof name);
    int error = uv_getaddrinfo(NULL, &req, NULL, name, NULL,
                               &(struct addrinfo){.ai_flags = AI_NUMERICHOST});
    CHECK(error == UV_EAI_NONAME || error == UV_EINVAL);
    encoded += error == UV_EAI_NONAME;
  }
  CHECK(encoded > 1000);
}

TEST(fuzzed_utf16_survives_a_round_trip) {
  static const uint16_t units[] = {'a', 0xE9, 0x20AC, 0xD83D, 0xDE00};
  uint64_t seed = 1;
  for (int i = 0; i < 5000; i++) {
    uint16_t original[8] = {0}, again[8];
    size_t count = random_below(&seed, 8), length = 0;
    for (size_t j = 0; j < count; j++)
      original[j] = units[random_below(&seed, COUNT_OF(units))];
    char *bytes = NULL;
    CHECK_OK(uv_utf16_to_wtf8(original, i % 2 ? -1 : (ssize_t)count, &bytes, &length));
    CHECK_EQ(length, uv_utf16_length_as_wtf8(original, count));
    CHECK_EQ(uv_wtf8_length_as_utf16(bytes), count + 1);
    uv_wtf8_to_utf16(bytes, again, count + 1);
    CHECK_OK(memcmp(original, again, (count + 1) * sizeof *again));
    size_t room = length - 1;
    if (length > 0)
      CHECK_EQ(uv_utf16_to_wtf8(original, count, &bytes, &room), UV_ENOBUFS);
    free(bytes);
  }
  CHECK_EQ(uv_wtf8_length_as_utf16("\xff"), -1);
}

static int blocks;

static void *counted_malloc(size_t size) {
  blocks++;
  return malloc(size);
}

static void *counted_calloc(size_t count, size_t size) {
  blocks++;
  return calloc(count, size);
}

static void *counted_realloc(void *memory, size_t size) {
  blocks += memory == NULL;
  return realloc(memory, size);
}

static void counted_free(void *memory) {
  blocks -= memory != NULL;
  free(memory);
}

TEST(the_allocator_can_be_replaced) {
  CHECK_EQ(uv_replace_allocator(NULL, realloc, calloc, free), UV_EINVAL);
  CHECK_OK(uv_replace_allocator(counted_malloc, counted_realloc, counted_calloc, counted_free));
  run();
  CHECK(blocks > 0);
  finish();
  CHECK_EQ(blocks, 0);
}
