set(LLHTTP_SOURCE ${PROJECT_SOURCE_DIR}/.deps/llhttp CACHE PATH "A release of llhttp 9")
if(GYRE_TARGET AND NOT EXISTS ${LLHTTP_SOURCE}/src)
  # A compiled one serves only its own processor.
  set(LLHTTP_SOURCE ${PROJECT_SOURCE_DIR}/.deps/${GYRE_TARGET}/llhttp)
endif()

if(EXISTS ${LLHTTP_SOURCE}/src/llhttp.c)
  add_library(llhttp STATIC
    ${LLHTTP_SOURCE}/src/api.c ${LLHTTP_SOURCE}/src/http.c ${LLHTTP_SOURCE}/src/llhttp.c)
  target_include_directories(llhttp SYSTEM PUBLIC ${LLHTTP_SOURCE}/include)
  target_compile_options(llhttp PRIVATE -w)
elseif(EXISTS ${LLHTTP_SOURCE}/libllhttp.a)
  add_library(llhttp STATIC IMPORTED GLOBAL)
  set_target_properties(llhttp PROPERTIES
    IMPORTED_LOCATION ${LLHTTP_SOURCE}/libllhttp.a
    INTERFACE_INCLUDE_DIRECTORIES ${LLHTTP_SOURCE}/include)
else()
  message(FATAL_ERROR "There is no llhttp in ${LLHTTP_SOURCE}: run scripts/setup")
endif()
target_link_libraries(gyre_runtime PRIVATE llhttp)
