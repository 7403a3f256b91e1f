// The record's file. It is mapped into memory, so whatever was written survives a crash or a kill.
// It grows to a fixed size, or as far as the disk and the limit on file sizes allow; after that,
// new chunks replace the oldest that hold no finding.
//
// Tools read it meanwhile and take no lock, so the order of stores matters: docs/memory-order.md.
#ifndef GYRE_RECORD_STORE_H
#define GYRE_RECORD_STORE_H

#include <stdbool.h>
#include <stddef.h>

#include "record/format.h"

// Null until it is open, and in a forked child.
extern gy_record *gy_store;

enum {
  GY_CHUNK_IN_PLACE = GY_CHUNK_SNAPSHOT | GY_CHUNK_TABLE
};

// A tool that sees a later store also sees the earlier ones. Unlocking does not ensure that.
static inline void gy_store_fence(void) {
#ifndef __SANITIZE_THREAD__ // which has no fences, and cannot see the tool
  __atomic_thread_fence(__ATOMIC_RELEASE);
#endif
}

int gy_store_open(const gyre_record_options *options, double now_us);
// Touching a page that a full disk cannot back would kill the program, so pages are claimed first.
// `*usable` counts the bytes of the area that have been.
bool gy_store_claim(void *area, size_t *usable, size_t needed);

// Null if there is no room.
gy_thread_state *gy_store_add_thread(void);
gy_chunk *gy_store_add_chunk(const gy_thread_state *thread, unsigned flags, uint64_t output_base);
// Another thread may then be given its state.
void gy_store_end_thread(gy_thread_state *thread);
void gy_store_close_chunk(gy_chunk *chunk);
// Keeps the thread's chunks that hold anything since that time. Half of all chunks can be kept;
// after that the oldest give way.
void gy_store_keep(const gy_thread_state *thread, double since_us);
void gy_store_keep_chunk(gy_chunk *chunk);

// texts.c
bool gy_texts_open(gy_record *record);
// These give 0 if the text is empty. The first is for texts of which a program
// has only so many, such as call sites. The second is for the rest, which later ones overwrite.
gyre_text gy_store_text(const char *text, size_t length);
gyre_text gy_store_passing_text(const char *text, size_t length);

#endif
