// The record's file. It is mapped into memory, so whatever was written survives a crash or a kill.
// It grows to a fixed size, or as far as the disk and the limit on file sizes allow; after that,
// new chunks replace the oldest that hold no finding.
#ifndef GYRE_RECORD_STORE_H
#define GYRE_RECORD_STORE_H

#include <stdbool.h>
#include <stddef.h>

#include "record/format.h"

// Null until it is open, and in a forked child.
extern gy_record *gy_store;

int gy_store_open(const char *folder, unsigned stall_us, double now_us);

// Null if there is no room.
gy_thread_state *gy_store_add_thread(void);
gy_chunk *gy_store_add_chunk(const gy_thread_state *thread, unsigned flags);
void gy_store_close_chunk(gy_chunk *chunk);
// Keeps the thread's chunks that hold anything since that time, if there is room to.
void gy_store_keep(const gy_thread_state *thread, double since_us);
void gy_store_keep_chunk(gy_chunk *chunk);

// 0 if the text is empty or there is no room.
uint32_t gy_store_text(const char *text, size_t length);

#endif
