// How much has been written to standard output. Only sizes are read, never what was written.
#ifndef GYRE_RECORD_OUTPUT_H
#define GYRE_RECORD_OUTPUT_H

#include <stdint.h>

// For output that goes to a tool's pipe: `path` is the file in which the tool counts what it reads.
void gy_output_follow_pipe(const char *path);
// 0 if it is unknown, as when standard output is neither that pipe nor a file.
uint64_t gy_output_bytes(void);

#endif
