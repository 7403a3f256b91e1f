/* Takes the static constructors of wabt and libstdc++ out of start-up. adapter.cc runs them. */
SECTIONS {
  .wabt_constructors : ALIGN(8) {
    HIDDEN(wabt_constructors = .);
    KEEP(*libstdc++.a:*(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*libstdc++.a:*(.init_array))
    KEEP(*libwabt.a:*(.init_array))
    HIDDEN(wabt_constructors_end = .);
  }
} INSERT BEFORE .init_array;
