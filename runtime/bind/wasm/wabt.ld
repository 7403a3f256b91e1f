/* Keeps wabt and libstdc++ from costing anything to a program that does not use them. */

/* Nothing catches a C++ exception. Without these, the unwinder and the demangler are not linked. */
HIDDEN(__cxa_allocate_exception = wabt_out_of_memory);
HIDDEN(__cxa_free_exception = wabt_out_of_memory);
HIDDEN(__cxa_throw = wabt_out_of_memory);
HIDDEN(__cxa_rethrow = wabt_out_of_memory);
HIDDEN(__cxa_begin_catch = wabt_out_of_memory);
HIDDEN(__cxa_end_catch = wabt_out_of_memory);
HIDDEN(__gxx_personality_v0 = wabt_out_of_memory);
HIDDEN(_Unwind_Resume = wabt_out_of_memory);

/* glibc has this only since 2.32. While it is false, libstdc++ counts references atomically. */
HIDDEN(__libc_single_threaded = wabt_false);

/* adapter.cc runs the static constructors on first use. */
SECTIONS {
  .wabt_constructors : ALIGN(8) {
    HIDDEN(wabt_constructors = .);
    KEEP(*libstdc++.a:*(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*libstdc++.a:*(.init_array))
    KEEP(*libwabt.a:*(.init_array))
    HIDDEN(wabt_constructors_end = .);
  }
} INSERT BEFORE .init_array;

/* The kernel maps the neighbours of a page that is read, so these lie apart: a large table that is
 * not declared constant, and strings that others' could be merged into. */
SECTIONS {
  .wabt_rodata (READONLY) : {
    *wabt.a:*(.rodata .rodata.*)
    *libstdc++.a:*(.rodata .rodata.*)
    *libwabt.a:opcode-code-table.*(.data)
  }
} INSERT AFTER .eh_frame;
