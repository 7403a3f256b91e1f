// A message to the tool from a process that may not write in the tool's folder, such as another
// user's.
#ifndef GYRE_RECORD_NOTICE_H
#define GYRE_RECORD_NOTICE_H

#include <stdbool.h>
#include <stddef.h>

// Finds the tool's socket in the environment, so it is for the program's start only.
void gy_notice_start(void);

// Sends a line of the tool's file `unseen`. False if no tool gave an address. It never waits, and
// is safe in the child of a vfork().
bool gy_notice_send(const char *line, size_t length);

// Tells that this program cannot be seen, for that errno value on the tool's folder.
bool gy_notice_shut_out(int error);

#endif
