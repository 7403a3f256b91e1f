# The language, warnings and sanitizers that all our own C is built with.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

add_library(gyre_warnings INTERFACE)
target_compile_definitions(gyre_warnings INTERFACE _GNU_SOURCE)
# Callbacks have fixed signatures, so unused parameters are the norm.
target_compile_options(gyre_warnings INTERFACE
  -Wall -Wextra -Wno-unused-parameter -Wshadow -Wstrict-prototypes -Wmissing-prototypes
  -Wformat-security -Wundef -Wvla
  # A newer compiler's new warning must not break a project that only depends on us.
  $<$<BOOL:${PROJECT_IS_TOP_LEVEL}>:-Werror>)

# Before glibc 2.34, threads and dlopen() are in libraries of their own.
include(CheckFunctionExists)
check_function_exists(pthread_create GYRE_LIBC_HAS_THREADS)
if(NOT GYRE_LIBC_HAS_THREADS)
  set(GYRE_LIBC_PARTS pthread dl)
  link_libraries(${GYRE_LIBC_PARTS})
endif()

if(GYRE_SANITIZE)
  add_compile_options(-O1 -fsanitize=${GYRE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${GYRE_SANITIZE})
endif()
