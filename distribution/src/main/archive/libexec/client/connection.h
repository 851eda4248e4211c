/* The socket to a DVM. DvmFolder, Frame and ControlMessages define its name and its messages. */
#pragma once
#include "system.h"

/* The places of these messages in ControlMessages.TYPES. */
enum message {
  HELLO = 0,
  REFUSED = 1,
  SIGNAL_JOB = 4,
  OUTPUT_WRITTEN = 6,
  INPUT_READ = 7,
  RANKS_OUTPUT = 10,
  WANT_INPUT = 14,
  JOB_RESULT = 15,
  OFFER_JOB = 37,
  JOB_ACCEPTED = 38,
  JOB_HANDED_BACK = 39,
  ERROR_TEXT = 40,
  LAST_ERROR_TEXT = 41,
  OUTPUT_ERROR = 42,
  INPUT_ERROR = 43,
};

/* A message that has arrived. What is left to read of it lies between the two pointers. */
struct frame {
  enum message type;
  const char *at, *end;
};

/* Returns the socket, or -1 unless the DVM is there and all about it is the user's own. */
int connect_to_dvm(const char *name, char **variables);

/* Sends the arguments, and standard input with them. */
void offer_job(int dvm, char **arguments, bool restart);

/* Sending on a broken connection does nothing, since the next read tells. */
void send_number(int dvm, enum message type, unsigned long number);
void send_bytes(int dvm, enum message type, const char *bytes, size_t count);

/* Returns whether a whole frame starts at that offset. */
bool frame_at(const struct buffer *received, size_t offset, struct frame *frame);
unsigned long take_number(struct frame *frame);
