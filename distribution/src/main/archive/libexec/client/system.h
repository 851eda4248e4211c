/* Linux without a C library, so that the client starts at once and runs on hosts that are older than the one that built it.
   The library's headers give only numbers and structures, which on these two architectures are the kernel's. */
#pragma once
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/utsname.h>
#include <time.h>

#define MUSTER_FAILED 125
#define SIGNAL_BIT(number) (1UL << ((number) - 1))

/* Makes a system call, and returns its result or the negated errno. */
#define SYS(name, ...) system_call(SYS_##name, FIVE_LONGS(__VA_ARGS__, 0, 0, 0, 0, 0))
#define FIVE_LONGS(a, b, c, d, e, ...) (long) (a), (long) (b), (long) (c), (long) (d), (long) (e)
long system_call(long number, long a, long b, long c, long d, long e);

/* The kernel's struct sigaction. */
struct action {
  void (*handler)(int);
  unsigned long flags;
  void (*restorer)(void);
  unsigned long mask;
};

/* Bytes in memory that grows. */
struct buffer {
  char *bytes;
  size_t length, room;
};

int client_main(int count, char **arguments, char **variables);
void return_from_handler(void);
_Noreturn void leave(int status);
size_t length_of(const char *text);
void copy_down(char *to, const char *from, size_t count);
void reserve(struct buffer *buffer, size_t more);
void append(struct buffer *buffer, const char *bytes, size_t count);
void append_text(struct buffer *buffer, const char *text);
