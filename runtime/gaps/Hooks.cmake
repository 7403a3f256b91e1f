# Sets `hooked_engine` to a copy of the engine's main object in which a few public functions are
# weak, so that the engine itself calls our definitions. Each original stays callable as engine_NAME.
set(hooked_functions JS_EnqueueJob JS_NewObjectProtoClass JS_DefinePropertyValue)
set(hooked_engine ${CMAKE_CURRENT_BINARY_DIR}/engine.o)
get_target_property(archive quickjs IMPORTED_LOCATION)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${archive})

if(${archive} IS_NEWER_THAN ${hooked_engine}
   OR ${CMAKE_CURRENT_LIST_FILE} IS_NEWER_THAN ${hooked_engine})
  set(original ${CMAKE_CURRENT_BINARY_DIR}/quickjs.o)
  execute_process(COMMAND ${CMAKE_AR} p ${archive} quickjs.o OUTPUT_FILE ${original}
                  COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${GYRE_NODE} ${CMAKE_CURRENT_LIST_DIR}/bigint/mend-object.js ${original}
                  COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${CMAKE_OBJDUMP} --syms --reloc ${original}
                  COMMAND grep -E "JS_(Enqueue|NewObject|DefineProperty)| F "
                  OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  set(edits)
  foreach(name ${hooked_functions})
    if(NOT listing MATCHES " R_[A-Z0-9_]+ +${name}[-+\n]"
       OR NOT listing MATCHES "([0-9a-f]+) g +F ([^\t]+)\t[0-9a-f]+ ${name}\n")
      message(FATAL_ERROR "Cannot hook ${name}: build QuickJS with gcc -fPIC and without LTO")
    endif()
    list(APPEND edits --weaken-symbol=${name}
         --add-symbol=engine_${name}=${CMAKE_MATCH_2}:0x${CMAKE_MATCH_1},function,global)
  endforeach()
  # For young-cycles/collect.c and weak-map-cycles/scan.c.
  foreach(name mark_children gc_free_cycles gc_scan_incref_child)
    if(listing MATCHES "([0-9a-f]+) l +F ([^\t]+)\t[0-9a-f]+ ${name}\n")
      list(APPEND edits
           --add-symbol=engine_${name}=${CMAKE_MATCH_2}:0x${CMAKE_MATCH_1},function,global)
    endif()
  endforeach()
  # For local-time/offset.c.
  if(listing MATCHES "([0-9a-f]+) l +F ([^\t]+)\t([0-9a-f]+) set_date_fields\n")
    math(EXPR end "0x${CMAKE_MATCH_1} + 0x${CMAKE_MATCH_3}")
    list(APPEND edits --redefine-sym=localtime_r=rt_engine_localtime
         --add-symbol=engine_set_date_fields=${CMAKE_MATCH_2}:0x${CMAKE_MATCH_1},global
         --add-symbol=engine_set_date_fields_end=${CMAKE_MATCH_2}:${end},global)
  endif()
  execute_process(COMMAND ${CMAKE_OBJCOPY} ${edits} ${original} ${hooked_engine}
                  COMMAND_ERROR_IS_FATAL ANY)
endif()
