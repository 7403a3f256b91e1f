// Makes the library's allocations and system calls fail, one after another, as SQLite's tests do.
#ifndef GYRE_TEST_INJECT_H
#define GYRE_TEST_INJECT_H

#include <stdbool.h>

// Runs `scenario`, each time in a new process, with its first call failing, then its second, and so
// on. It returns whether it did all of its work. That is demanded where the fault was only an
// interruption or a short transfer; otherwise it need only end, and leak nothing.
void inject_every_fault(bool (*scenario)(void));

// Whether every call from the faulty one on will fail.
bool fault_is_lasting(void);

#endif
