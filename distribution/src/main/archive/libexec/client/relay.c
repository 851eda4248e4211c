#include "relay.h"

#include <sys/signalfd.h>

#include "connection.h"
#include "streams.h"

#define CHUNK_BYTES (128 << 10)
#define INPUT_PAUSE_NS 20000000
#define ENDING_SIGNALS (SIGNAL_BIT(SIGINT) | SIGNAL_BIT(SIGTERM) | SIGNAL_BIT(SIGHUP))

/* The DVM's frames are acted on as they come, up to "scanned". Text waits its turn, and is out up to "shown" and then "partly" more. */
static struct buffer received;
static size_t scanned, shown, partly;

static bool accepted, over, input_wanted, impatient;
static int status = NOT_TAKEN;
static unsigned long signals_seen;

static void act_on(struct frame *frame) {
  switch (frame->type) {
    case JOB_ACCEPTED: accepted = true; break;
    case WANT_INPUT: input_wanted = true; break;
    case LAST_ERROR_TEXT: write_error_if_room(frame->at, frame->end - frame->at); break;
    case JOB_RESULT:
      status = take_number(frame);
      if (take_number(frame)) leave(status); // The job has given up on its output.
      over = true;
      break;
    case REFUSED:
    case JOB_HANDED_BACK: over = true; break;
    default: break;
  }
}

static void receive(int dvm) {
  if (shown >= received.length - shown) {
    copy_down(received.bytes, received.bytes + shown, received.length - shown);
    received.length -= shown, scanned -= shown, shown = 0;
  }
  reserve(&received, CHUNK_BYTES);
  long count = SYS(read, dvm, received.bytes + received.length, received.room - received.length);
  over = count <= 0 && count != -EINTR;
  if (count > 0) received.length += count;
  for (struct frame frame; !over && frame_at(&received, scanned, &frame); scanned = frame.end - received.bytes) act_on(&frame);
}

/* Returns the stream that is stuck, or -1 if all is written. */
static int show(int dvm) {
  static const char written_well[] = "\7WRITTEN";
  for (struct frame frame; shown < scanned && frame_at(&received, shown, &frame); shown = frame.end - received.bytes) {
    if (frame.type != RANKS_OUTPUT && frame.type != ERROR_TEXT) continue;
    int stream = frame.type == RANKS_OUTPUT ? take_number(&frame) : 2;
    long left = frame.end - frame.at - partly, count = left ? write_some(stream, frame.at + partly, left) : 0;
    if (count == -EAGAIN || (count >= 0 && count < left)) {
      partly += count > 0 ? count : 0;
      return stream;
    }
    partly = 0;
    if (frame.type == ERROR_TEXT) continue;
    if (count < 0) {
      send_number(dvm, OUTPUT_ERROR, -count);
    } else {
      send_bytes(dvm, OUTPUT_WRITTEN, written_well, sizeof written_well); // The last zero is the empty failure.
    }
  }
  return -1;
}

/* Returns whether there was an answer to send. */
static bool send_input(int dvm) {
  static char chunk[CHUNK_BYTES];
  long count = read_some(chunk, sizeof chunk);
  if (count == -EAGAIN) return false;
  if (count < 0) {
    send_number(dvm, INPUT_ERROR, -count);
  } else {
    send_bytes(dvm, INPUT_READ, chunk, count);
  }
  input_wanted = false;
  return true;
}

static void send_signal(int dvm, int signals) {
  static struct signalfd_siginfo signal;
  if (SYS(read, signals, &signal, sizeof signal) <= 0) return;
  send_number(dvm, SIGNAL_JOB, signal.ssi_signo);
  signals_seen |= SIGNAL_BIT(signal.ssi_signo);
  if (signal.ssi_signo == SIGCONT) signals_seen &= ~SIGNAL_BIT(SIGTSTP);
  impatient = signals_seen & ENDING_SIGNALS;
}

static void say_gone(const char *name) {
  received.length = 0;
  append_text(&received, error_is_in_mid_line() ? "\nmuster: the DVM '" : "muster: the DVM '");
  append_text(&received, name);
  append_text(&received, "' has gone\nmuster: Start it again with 'muster dvm start'. "
                         "A DVM of 'muster dvm exec' ends with its command.\n");
  write_some(2, received.bytes, received.length);
}

int relay(int dvm, const char *name, int signals) {
  bool input_paused = false;
  for (int stuck = -1; !over || stuck >= 0;) {
    // Input that is open only for writing would never be ready.
    if (input_wanted && (SYS(fcntl, 0, F_GETFL) & O_ACCMODE) == O_WRONLY) send_input(dvm);
    struct pollfd waits[] = {
        {signals, POLLIN, 0},
        {over ? -1 : dvm, POLLIN, 0},
        {input_wanted && !input_paused && !over ? 0 : -1, POLLIN, 0},
        {stuck, POLLOUT, 0},
    };
    bool last_try = impatient && (over || !accepted); // A head that is stuck must not keep the client from ending.
    struct timespec limit = {last_try, last_try ? 0 : INPUT_PAUSE_NS};
    if (SYS(ppoll, waits, 4, last_try || input_paused ? &limit : 0) == 0 && last_try) break;
    if (waits[0].revents) send_signal(dvm, signals);
    if (waits[1].revents) receive(dvm);
    input_paused = waits[2].revents && !send_input(dvm);
    if (stuck < 0 || waits[3].revents) stuck = show(dvm);
  }
  if (status != NOT_TAKEN) return status;
  // The head may yet take the job, so it must not run a second time.
  if (!over && !accepted) return 128 + __builtin_ctzl(signals_seen & ENDING_SIGNALS) + 1;
  if (accepted) {
    say_gone(name);
    return MUSTER_FAILED;
  }
  for (int signal = 1; signal < 32; signal++) {
    if (signals_seen & SIGNAL_BIT(signal)) SYS(kill, SYS(getpid, 0), signal);
  }
  return NOT_TAKEN;
}
