// The process title.
#ifndef GYRE_OS_TITLE_H
#define GYRE_OS_TITLE_H

// Frees the copy of the arguments that uv_setup_args returned.
void gy_title_release(void);

#endif
