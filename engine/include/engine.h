// What Gyre adds to quickjs.h. Nothing outside engine/ knows more of the engine than these two.
#ifndef GYRE_ENGINE_H
#define GYRE_ENGINE_H

#include <quickjs.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#endif
