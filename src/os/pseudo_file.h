// Reading the text files of /proc and /sys.
#ifndef GYRE_OS_PSEUDO_FILE_H
#define GYRE_OS_PSEUDO_FILE_H

#include <stdbool.h>
#include <stddef.h>

// Reads as much of a file as fits, and adds a NUL. Returns 0 or an error code.
int gy_read_text(const char *path, char *text, size_t size);

// Reads the decimal numbers with which a file starts, in any locale. UV_EINVAL if it has too few.
int gy_read_numbers(const char *path, double *numbers, int count);

// Calls `visit` with each line of a file, without its newline, until that returns other than 0.
// Returns that value, an error code, or 0 at the end.
int gy_each_line(const char *path, int (*visit)(char *line, void *context), void *context);

#endif
