// Where a jump has a limited reach, it goes to a veneer nearby, which jumps the rest of the way.
#ifndef GYRE_PRELOAD_VENEERS_H
#define GYRE_PRELOAD_VENEERS_H

#include "libuv.h"

// Maps a veneer to our function for each entry point, in their order and within reach of them all.
// Returns the first, or NULL if there is no room.
const uint8_t *make_veneers(const foreign_libuv *libuv);

#endif
