# Builds the library with musl on Debian, from musl-tools, linux-libc-dev and liburing-dev. A system
# whose own C library is musl needs no toolchain file.
set(CMAKE_C_COMPILER musl-gcc)
execute_process(COMMAND ${CMAKE_C_COMPILER} -dumpmachine
  OUTPUT_VARIABLE triple OUTPUT_STRIP_TRAILING_WHITESPACE)
set(CMAKE_LIBRARY_PATH /usr/lib/${triple})

# The kernel's and liburing's headers share their folders with glibc's, which must stay out of sight.
set(headers ${CMAKE_BINARY_DIR}/system-headers)
file(MAKE_DIRECTORY ${headers})
foreach(path linux asm-generic ${triple}/asm liburing liburing.h)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK /usr/include/${path} ${headers}/${name} SYMBOLIC)
endforeach()
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${headers})
