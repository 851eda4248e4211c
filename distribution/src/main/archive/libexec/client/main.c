/* Gives a DVM the arguments of 'muster run' or 'muster restart', which it does not read. The DVM finds the caller's variables,
   folder, umask and limits under /proc. Whatever it does not take goes back to the launcher, so that Java words each error.

   bin/muster runs it as: muster-client DVM LAUNCHER in-java run|restart ARGUMENT... */
#include "connection.h"
#include "relay.h"
#include "streams.h"

enum { DVM = 1, LAUNCHER = 2, COMMAND = 4 };

/* Only the DVM has read the line, and knows which of these the job forwards. */
static const int RELAYED[] = {SIGINT,  SIGTERM, SIGHUP, SIGUSR1, SIGUSR2,   SIGTSTP, SIGCONT,
                              SIGABRT, SIGALRM, SIGURG, SIGXCPU, SIGVTALRM, SIGPROF, SIGPWR};

/* With these blocked, a read or write fails instead. */
#define HELD (SIGNAL_BIT(SIGPIPE) | SIGNAL_BIT(SIGXFSZ) | SIGNAL_BIT(SIGTTIN))

/* SIGHUP and SIGTERM stay ignored if they are, as after nohup. */
static unsigned long relayed_signals(void) {
  unsigned long set = 0;
  for (size_t i = 0; i < sizeof RELAYED / sizeof *RELAYED; i++) {
    struct action action = {0};
    if (RELAYED[i] == SIGHUP || RELAYED[i] == SIGTERM) SYS(rt_sigaction, RELAYED[i], 0, &action, sizeof set);
    if (action.handler != SIG_IGN) set |= SIGNAL_BIT(RELAYED[i]);
  }
  return set;
}

static int run_in_dvm(char **arguments, char **variables) {
  int dvm = connect_to_dvm(arguments[DVM], variables);
  if (dvm < 0) return NOT_TAKEN;
  unsigned long relayed = relayed_signals(), blocked = relayed | HELD, callers;
  int signals = SYS(signalfd4, -1, &relayed, sizeof relayed, O_CLOEXEC | O_NONBLOCK);
  if (signals < 0) return NOT_TAKEN;
  SYS(rt_sigprocmask, SIG_SETMASK, &blocked, &callers, sizeof blocked);
  offer_job(dvm, arguments + COMMAND + 1, arguments[COMMAND][1] == 'e');
  int status = relay(dvm, arguments[DVM], signals);
  if (status == NOT_TAKEN) SYS(rt_sigprocmask, SIG_SETMASK, &callers, 0, sizeof callers);
  return status;
}

int client_main(int count, char **arguments, char **variables) {
  if (count > COMMAND) {
    // A script's "&" leaves these ignored.
    static struct action by_default;
    SYS(rt_sigaction, SIGINT, &by_default, 0, sizeof by_default.mask);
    SYS(rt_sigaction, SIGQUIT, &by_default, 0, sizeof by_default.mask);
    int status = run_in_dvm(arguments, variables);
    if (status != NOT_TAKEN) return status;
    SYS(execve, arguments[LAUNCHER], arguments + LAUNCHER, variables);
  }
  static const char why[] = "muster: the DVM's client cannot run bin/muster: set MUSTER_JAVA_CLIENT=1 to do without it\n";
  SYS(write, 2, why, sizeof why - 1);
  return MUSTER_FAILED;
}
