#include "core/terminal.h"

#include <signal.h>

#include "core/runtime.h"

static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGABRT, SIGBUS, SIGSEGV,
                                    SIGUSR1, SIGUSR2, SIGALRM, SIGTERM, SIGXCPU};

static _Thread_local rt_exit_hook restorer;

static void restore_mode(void) {
  uv_tty_reset_mode();
}

static void restore_and_die(int number) {
  restore_mode();
  raise(number);
}

void rt_guard_terminal(void) {
  if (restorer.run != NULL)
    return;
  restorer.run = restore_mode;
  rt_at_exit(&restorer);
  rt_renew_terminal_guard();
}

void rt_renew_terminal_guard(void) {
  if (restorer.run == NULL)
    return;
  struct sigaction guard = {.sa_handler = restore_and_die, .sa_flags = (int)SA_RESETHAND};
  /* Above all SIGTTOU, which would stop a background job instead of letting it die. */
  sigfillset(&guard.sa_mask);
  for (int i = 0; i < RT_COUNT(fatal_signals); i++) {
    struct sigaction current;
    if (sigaction(fatal_signals[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL)
      sigaction(fatal_signals[i], &guard, NULL);
  }
}
