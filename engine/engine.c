// The patched engine and our additions, as one unit, since they use its private structures.
#include "engine.h"

#include <quickjs.c> // NOLINT(bugprone-suspicious-include)

#include "additions.inc"
