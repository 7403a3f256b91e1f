# Installs the licences of everything that is compiled into the gyre command.
set(licenses share/doc/gyre/licenses)

file(READ ${PROJECT_SOURCE_DIR}/package-lock.json lock)
string(JSON packages GET "${lock}" packages)
string(JSON count LENGTH "${packages}")
math(EXPR last "${count} - 1")
foreach(index RANGE 1 ${last})
  string(JSON folder MEMBER "${packages}" ${index})
  string(JSON is_for_development ERROR_VARIABLE absent GET "${packages}" ${folder} dev)
  if(NOT is_for_development)
    file(GLOB texts ${PROJECT_SOURCE_DIR}/${folder}/[Ll][Ii][Cc][Ee][Nn]*)
    string(REPLACE node_modules/ "" name ${folder})
    install(FILES ${texts} DESTINATION ${licenses}/${name})
  endif()
endforeach()

foreach(package libbrotli-dev libc-ares-dev libstdc++6 liburing-dev libxxhash-dev libzstd-dev wabt zlib1g-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${licenses}/${package} OPTIONAL)
endforeach()

# Debian's package names it one way, and llhttp's own releases another.
file(GLOB texts ${LLHTTP_SOURCE}/copyright ${LLHTTP_SOURCE}/LICENSE*)
install(FILES ${texts} DESTINATION ${licenses}/llhttp)

# QuickJS carries its licence at the top of its header.
file(READ ${QUICKJS_SOURCE}/quickjs.h header LIMIT 4096)
string(REGEX MATCH "QuickJS.*THE SOFTWARE\\.\n" text "${header}")
file(WRITE ${PROJECT_BINARY_DIR}/licenses/quickjs/LICENSE " * ${text}")
install(DIRECTORY ${PROJECT_BINARY_DIR}/licenses/quickjs DESTINATION ${licenses})
