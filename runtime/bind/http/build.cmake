set(LLHTTP_SOURCES /usr/share/llhttp CACHE PATH "Holds llhttp's api.c, http.c and llhttp.c")
find_path(LLHTTP_INCLUDE llhttp.h PATHS /usr/share/include/llhttp ${LLHTTP_SOURCES} REQUIRED)

add_library(llhttp STATIC
  ${LLHTTP_SOURCES}/api.c ${LLHTTP_SOURCES}/http.c ${LLHTTP_SOURCES}/llhttp.c)
target_include_directories(llhttp SYSTEM PUBLIC ${LLHTTP_INCLUDE})
# The default mode accepts a bare CR, and wrong endings of chunks.
target_compile_definitions(llhttp PUBLIC LLHTTP_STRICT_MODE=1)
target_compile_options(llhttp PRIVATE -w)
target_link_libraries(gyre_runtime PRIVATE llhttp)
