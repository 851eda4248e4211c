#include "streams.h"

#define MOMENT_NS 50000000
#define HAS_RESTORER 0x04000000
#define PIPE_BUFFER_BYTES 4096

static bool error_in_mid_line, either_in_mid_line;

static void do_nothing(int signal) {
  (void) signal;
}

/* The timer repeats, since its first signal may come before the call has begun. */
static void set_timer(long period_ns) {
  static struct action interrupt = {do_nothing, HAS_RESTORER, return_from_handler, 0};
  static struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = TIMER_SIGNAL};
  static int timer = -1;
  if (timer < 0) {
    SYS(rt_sigaction, TIMER_SIGNAL, &interrupt, 0, sizeof interrupt.mask);
    SYS(timer_create, CLOCK_MONOTONIC, &event, &timer);
  }
  struct itimerspec times = {{0, period_ns}, {0, period_ns}};
  SYS(timer_settime, timer, 0, &times, 0);
}

static long briefly(long call, int stream, const char *bytes, size_t count) {
  set_timer(MOMENT_NS);
  long result = system_call(call, stream, (long) bytes, count, 0, 0);
  set_timer(0);
  return result == -EINTR ? -EAGAIN : result;
}

long write_some(int stream, const char *bytes, size_t count) {
  long result = briefly(SYS_write, stream, bytes, count);
  struct rlimit size;
  // The soft limit is meant for the ranks, and the DVM has noted it by now.
  if (result == -EFBIG && SYS(prlimit64, 0, RLIMIT_FSIZE, 0, &size) == 0) {
    size.rlim_cur = size.rlim_max;
    SYS(prlimit64, 0, RLIMIT_FSIZE, &size, 0);
    result = briefly(SYS_write, stream, bytes, count);
  }
  if (result > 0) {
    either_in_mid_line = bytes[result - 1] != '\n';
    if (stream == 2) error_in_mid_line = either_in_mid_line;
  }
  return result;
}

long read_some(char *bytes, size_t room) {
  static int failures;
  long result = briefly(SYS_read, 0, bytes, room);
  if (result >= 0 || result == -EAGAIN) {
    failures = 0;
    return result;
  }
  int foreground = 0;
  long answer = SYS(ioctl, 0, TIOCGPGRP, &foreground);
  if (answer == 0) {
    // The terminal may be handed over between a read that fails and the look at why.
    failures = foreground != SYS(getpgid, 0) ? 0 : failures + 1;
    return failures < 2 ? -EAGAIN : 0;
  }
  // A terminal that has gone, and the input that nohup makes unreadable, have simply ended.
  return answer == -EIO || result == -EBADF ? 0 : result;
}

void write_error_if_room(const char *text, size_t count) {
  struct pollfd errors = {2, POLLOUT, 0};
  struct timespec at_once = {0, 0};
  if (SYS(ppoll, &errors, 1, &at_once) > 0) write_some(2, text, count < PIPE_BUFFER_BYTES ? count : PIPE_BUFFER_BYTES);
}

bool error_is_in_mid_line(void) {
  static struct stat output, errors;
  SYS(fstat, 1, &output);
  SYS(fstat, 2, &errors);
  return output.st_dev == errors.st_dev && output.st_ino == errors.st_ino ? either_in_mid_line : error_in_mid_line;
}
