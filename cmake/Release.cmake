# The toolchain of released binaries: Debian's gcc and archives, over glibc 2.28. GYRE_TARGET is x64
# or arm64, and `scripts/setup package` fills its folder.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES GYRE_TARGET)
set(processor_of_x64 x86_64)
set(processor_of_arm64 aarch64)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${processor_of_${GYRE_TARGET}})
set(triple ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
set(CMAKE_C_COMPILER ${triple}-gcc)
set(CMAKE_CXX_COMPILER ${triple}-g++)

cmake_path(SET target NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../.deps/${GYRE_TARGET})
set(GYRE_SYSROOT ${target}/${CMAKE_SYSTEM_PROCESSOR}-conda-linux-gnu/sysroot)
set(debian ${target}/debian)
set(CMAKE_FIND_ROOT_PATH ${debian})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_LIBRARY_PATH /usr/lib/${triple})

# A cross-compiler looks at its own glibc before a sysroot's. C++ keeps that one's headers, since
# libstdc++ is configured for them.
execute_process(COMMAND ${triple}-gcc -print-file-name=include
  OUTPUT_VARIABLE compilers_headers OUTPUT_STRIP_TRAILING_WHITESPACE)
set(CMAKE_C_FLAGS_INIT -nostdinc)
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES
  ${compilers_headers} ${debian}/usr/include ${debian}/usr/include/${triple} ${GYRE_SYSROOT}/usr/include)
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT
    "--sysroot=\"${GYRE_SYSROOT}\" -B\"${GYRE_SYSROOT}/usr/lib64\" -L=/usr/lib64 -L=/lib64")
endforeach()

cmake_host_system_information(RESULT host_processor QUERY OS_PLATFORM)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL host_processor)
  set(CMAKE_CROSSCOMPILING_EMULATOR qemu-${CMAKE_SYSTEM_PROCESSOR}-static -L ${GYRE_SYSROOT})
endif()
