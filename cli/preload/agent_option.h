// The option in NODE_OPTIONS that loads the tools' agent. Node ends if it cannot load that file, so
// the option is taken out wherever that would happen. Safe in the child of a vfork().
#ifndef GYRE_PRELOAD_AGENT_OPTION_H
#define GYRE_PRELOAD_AGENT_OPTION_H

#include <stdbool.h>

// Whether `options` names an agent that this process cannot read.
bool agent_option_is_lost(const char *options);

void agent_option_remove(char *options);

#endif
