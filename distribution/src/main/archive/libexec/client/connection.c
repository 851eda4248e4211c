#include "connection.h"

#define VERSION 1
#define JOB 0
#define HEADER_BYTES 4

static struct buffer sending;

static const char *variable(char **variables, const char *name_and_sign) {
  for (; *variables; variables++) {
    size_t same = 0;
    while (name_and_sign[same] && name_and_sign[same] == (*variables)[same]) same++;
    if (!name_and_sign[same]) return *variables + same;
  }
  return "";
}

static void append_digits(struct buffer *text, unsigned number, unsigned base) {
  if (number >= base) append_digits(text, number / base, base);
  append(text, &"0123456789abcdef"[number % base], 1);
}

/* Java's String.hashCode of the host's name. */
static unsigned host_mark(void) {
  static struct utsname host;
  SYS(uname, &host);
  unsigned hash = 0;
  for (const char *next = host.nodename; *next; next++) hash = 31 * hash + (unsigned char) *next;
  return hash;
}

int connect_to_dvm(const char *name, char **variables) {
  static struct sockaddr_un address;
  static struct stat folder;
  static struct ucred peer;
  for (const char *next = name; *next; next++) {
    if (*next == '/') return -1;
  }
  unsigned user = SYS(geteuid, 0);
  struct buffer *path = &sending;
  append_text(path, variable(variables, "MUSTER_DVM_DIR="));
  if (!path->length) {
    append_text(path, "/tmp/muster-dvms-");
    append_digits(path, user, 10);
  }
  // A last slash would have the kernel follow a link.
  while (path->length > 1 && path->bytes[path->length - 1] == '/') path->bytes[--path->length] = 0;
  if (SYS(newfstatat, AT_FDCWD, path->bytes, &folder, AT_SYMLINK_NOFOLLOW) < 0 ||
      (folder.st_mode & (S_IFMT | 077)) != S_IFDIR || folder.st_uid != user) {
    return -1;
  }
  append_text(path, "/");
  append_text(path, name);
  append_text(path, "@");
  append_digits(path, host_mark(), 16);
  append_text(path, ".sock");
  if (path->length >= sizeof address.sun_path) return -1;
  address.sun_family = AF_UNIX;
  copy_down(address.sun_path, path->bytes, path->length);
  path->length = 0;

  int dvm = SYS(socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  socklen_t size = sizeof peer;
  bool own = SYS(connect, dvm, &address, sizeof address) == 0 &&
             SYS(getsockopt, dvm, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == user;
  return own ? dvm : -1;
}

static void put_number(unsigned long number) {
  do {
    char seven_bits = (number & 0x7f) | (number > 0x7f ? 0x80 : 0);
    append(&sending, &seven_bits, 1);
  } while (number >>= 7);
}

static size_t begin_frame(enum message type, unsigned long id) {
  size_t start = sending.length;
  append(&sending, "\0\0\0", HEADER_BYTES);
  put_number(type);
  put_number(id);
  return start;
}

static void end_frame(size_t start) {
  size_t length = sending.length - start - HEADER_BYTES;
  for (int i = HEADER_BYTES - 1; i >= 0; i--, length >>= 8) sending.bytes[start + i] = (char) length;
}

static void flush(int dvm, bool with_input) {
  // The descriptor that follows the header is 0.
  static union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
  } input = {.header = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
  static struct iovec rest;
  static struct msghdr message = {.msg_iov = &rest, .msg_iovlen = 1, .msg_control = &input};
  for (size_t done = 0; done < sending.length;) {
    rest.iov_base = sending.bytes + done;
    rest.iov_len = sending.length - done;
    message.msg_controllen = with_input && !done ? sizeof input : 0;
    long count = SYS(sendmsg, dvm, &message, MSG_NOSIGNAL);
    if (count >= 0) {
      done += count;
    } else if (count != -EINTR) {
      // The DVM would wait for the rest.
      SYS(shutdown, dvm, SHUT_WR);
      break;
    }
  }
  sending.length = 0;
}

void offer_job(int dvm, char **arguments, bool restart) {
  end_frame(begin_frame(HELLO, VERSION));
  size_t start = begin_frame(OFFER_JOB, JOB), count = 0;
  while (arguments[count]) count++;
  put_number(count);
  for (; *arguments; arguments++) {
    put_number(length_of(*arguments));
    append_text(&sending, *arguments);
  }
  put_number(restart);
  put_number(true); // This client is minimal.
  end_frame(start);
  flush(dvm, true);
}

void send_number(int dvm, enum message type, unsigned long number) {
  size_t start = begin_frame(type, JOB);
  put_number(number);
  end_frame(start);
  flush(dvm, false);
}

void send_bytes(int dvm, enum message type, const char *bytes, size_t count) {
  size_t start = begin_frame(type, JOB);
  append(&sending, bytes, count);
  end_frame(start);
  flush(dvm, false);
}

unsigned long take_number(struct frame *frame) {
  unsigned long number = 0;
  for (int shift = 0; frame->at < frame->end && shift < 64; shift += 7) {
    number |= (*frame->at & 0x7fUL) << shift;
    if (!(*frame->at++ & 0x80)) break;
  }
  return number;
}

bool frame_at(const struct buffer *received, size_t offset, struct frame *frame) {
  if (received->length - offset < HEADER_BYTES) return false;
  size_t length = 0;
  for (int i = 0; i < HEADER_BYTES; i++) length = length << 8 | (unsigned char) received->bytes[offset++];
  if (received->length - offset < length) return false;
  frame->at = received->bytes + offset;
  frame->end = frame->at + length;
  frame->type = take_number(frame);
  take_number(frame); // the job's id
  return true;
}
