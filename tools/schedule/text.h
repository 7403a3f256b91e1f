// Small helpers for the names by which a schedule knows things.
#ifndef GYRE_SCHEDULE_TEXT_H
#define GYRE_SCHEDULE_TEXT_H

#include <stddef.h>
#include <stdint.h>

// snprintf(), for a text that may as well be cut short.
void gy_format(char *text, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Replaces all but printable ASCII, so that the text is one word of a log or a plan.
void gy_make_word(char *text);
// Goes on from `hash`, which may be any number to begin with.
uint64_t gy_hash_text(uint64_t hash, const char *text);
// For tsearch().
int gy_compare_texts(const void *first, const void *second);
// Ends the process if `memory` is null.
void *gy_must_have(void *memory) __attribute__((returns_nonnull));

#endif
