// The patched engine and our additions, as one unit, since they use its private structures.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "engine.h"

#include <quickjs.c>

// Patches use this one.
#include "api/trial_deletion.c"

#include "additions.inc"
#include "api/ending.c"
#include "api/image_reader.c"
#include "api/image_writer.c"
#include "api/native_calls.c"
#include "api/objects.c"
#include "api/strings.c"
#include "api/young_cycles.c"
// NOLINTEND(bugprone-suspicious-include)
