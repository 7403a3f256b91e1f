/* Terminals. */
#ifndef UV_TTY_H
#define UV_TTY_H

#include "stream.h"

typedef enum {
  UV_TTY_MODE_NORMAL,
  UV_TTY_MODE_RAW,   /* Keys arrive one by one, unechoed. Output is still processed. */
  UV_TTY_MODE_IO,    /* Bytes pass unchanged both ways. */
  UV_TTY_MODE_RAW_VT /* The same as UV_TTY_MODE_RAW on Linux. */
} uv_tty_mode_t;

typedef struct uv_tty_s {
  UV_HANDLE_FIELDS
  UV_STREAM_FIELDS
  /* Private. */
  struct termios normal_settings;
  int mode;
} uv_tty_t;

/* `readable` is ignored: the descriptor says. */
UV_EXTERN int uv_tty_init(uv_loop_t *loop, uv_tty_t *handle, uv_file fd, int readable);
UV_EXTERN int uv_tty_set_mode(uv_tty_t *handle, uv_tty_mode_t mode);
/* Restores the first terminal whose mode was changed. Safe in a signal handler. */
UV_EXTERN int uv_tty_reset_mode(void);
UV_EXTERN int uv_tty_get_winsize(uv_tty_t *handle, int *width, int *height);

/* These mean something only on Windows. */
typedef enum {
  UV_TTY_SUPPORTED,
  UV_TTY_UNSUPPORTED
} uv_tty_vtermstate_t;

UV_EXTERN void uv_tty_set_vterm_state(uv_tty_vtermstate_t state);
UV_EXTERN int uv_tty_get_vterm_state(uv_tty_vtermstate_t *state);

#ifdef __cplusplus
/* Older programs pass 0 or 1, which C++ does not convert. */
extern "C++" inline int uv_tty_set_mode(uv_tty_t *handle, int mode) {
  return uv_tty_set_mode(handle, (uv_tty_mode_t)mode);
}
#endif

#endif
