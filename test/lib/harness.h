// Declares library tests. Each runs in a process and a temporary folder of its own.
//
// The same sources are built against libgyre and against libuv. Code that names gyre.h goes
// inside `#if TESTING_GYRE`.
#ifndef GYRE_TEST_HARNESS_H
#define GYRE_TEST_HARNESS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

typedef enum {
  TEST_OF_BEHAVIOUR,   // passes on libgyre and on libuv
  TEST_OF_IMPROVEMENT, // run on libgyre only
  TEST_CHILD_PROGRAM,  // run only when a test spawns it
} test_kind;

typedef struct test {
  const char *file;
  const char *name;
  test_kind kind;
  void (*run)(void);
  struct test *next;
} test;

void test_register(test *entry);

#define TEST_DEFINE(name, kind)                                                                    \
  static void test_##name(void);                                                                   \
  __attribute__((constructor)) static void register_##name(void) {                                 \
    static test entry = {__FILE__, #name, kind, test_##name, NULL};                                \
    test_register(&entry);                                                                         \
  }                                                                                                \
  static void test_##name(void)

#define TEST(name) TEST_DEFINE(name, TEST_OF_BEHAVIOUR)
#define GYRE_TEST(name) TEST_DEFINE(name, TEST_OF_IMPROVEMENT)
// The body of a child process, started as `/proc/self/exe --child NAME [ARG...]`.
#define TEST_CHILD(name) TEST_DEFINE(name, TEST_CHILD_PROGRAM)

// The command line of this process.
extern int test_argc;
extern char **test_argv;

_Noreturn void test_fail(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
_Noreturn void test_skip(const char *reason);

static inline void test_check(bool holds, const char *text, const char *file, int line) {
  if (!holds)
    test_fail(file, line, "%s", text);
}

static inline void test_check_eq(intmax_t actual, intmax_t expected, const char *text,
                                 const char *file, int line) {
  if (actual != expected)
    test_fail(file, line, "%s: %jd is not %jd", text, actual, expected);
}

static inline void test_check_str(const char *actual, const char *expected, const char *text,
                                  const char *file, int line) {
  if (actual == NULL || expected == NULL || strcmp(actual, expected) != 0)
    test_fail(file, line, "%s: \"%s\" is not \"%s\"", text, actual ? actual : "(null)",
              expected ? expected : "(null)");
}

#define CHECK(condition) test_check((condition), #condition, __FILE__, __LINE__)
#define CHECK_OK(call) test_check_eq((call), 0, #call, __FILE__, __LINE__)
#define CHECK_EQ(actual, expected)                                                                 \
  test_check_eq((intmax_t)(actual), (intmax_t)(expected), #actual, __FILE__, __LINE__)
#define CHECK_STR(actual, expected)                                                                \
  test_check_str((actual), (expected), #actual, __FILE__, __LINE__)
#define SKIP(reason) test_skip(reason)

#endif
