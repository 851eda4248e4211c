#include "system.h"

#define TEXT(number) #number
#define NUMBER(name) TEXT(name)

/* The sixth argument of a system call is always 0. */
#if defined(__x86_64__)
__asm__(".text\n.globl _start, system_call, return_from_handler\n"
        "_start: mov %rsp, %rdi; and $-16, %rsp; call start\n"
        "system_call: mov %rdi, %rax; mov %rsi, %rdi; mov %rdx, %rsi; mov %rcx, %rdx; mov %r8, %r10; mov %r9, %r8\n"
        "  xor %r9d, %r9d; syscall; ret\n"
        "return_from_handler: mov $" NUMBER(SYS_rt_sigreturn) ", %eax; syscall\n");
#elif defined(__aarch64__)
__asm__(".text\n.balign 4\n.globl _start, system_call, return_from_handler\n"
        "_start: mov x0, sp; bl start\n"
        "system_call: mov x8, x0; mov x0, x1; mov x1, x2; mov x2, x3; mov x3, x4; mov x4, x5; mov x5, 0; svc 0; ret\n"
        "return_from_handler: mov x8, " NUMBER(SYS_rt_sigreturn) "; svc 0\n");
#else
#error "Muster runs on x86-64 and AArch64"
#endif

/* The stack holds the number of arguments, the arguments and the variables. */
__attribute__((used)) void start(long *stack) {
  char **arguments = (char **) (stack + 1);
  leave(client_main((int) stack[0], arguments, arguments + stack[0] + 1));
}

void leave(int status) {
  for (;;) SYS(exit_group, status);
}

size_t length_of(const char *text) {
  size_t length = 0;
  while (text[length]) length++;
  return length;
}

/* The two may overlap if the target is the lower. */
void copy_down(char *to, const char *from, size_t count) {
  for (size_t i = 0; i < count; i++) to[i] = from[i];
}

void reserve(struct buffer *buffer, size_t more) {
  if (buffer->length + more <= buffer->room) return;
  size_t room = (2 * (buffer->length + more) | 0xffff) + 1;
  long address = buffer->room ? SYS(mremap, buffer->bytes, buffer->room, room, MREMAP_MAYMOVE)
                              : SYS(mmap, 0, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  if (address < 0) {
    static const char why[] = "muster: the DVM's client is out of memory: raise ulimit -v and ulimit -d\n";
    SYS(write, 2, why, sizeof why - 1);
    leave(MUSTER_FAILED);
  }
  buffer->bytes = (char *) address;
  buffer->room = room;
}

void append(struct buffer *buffer, const char *bytes, size_t count) {
  reserve(buffer, count);
  copy_down(buffer->bytes + buffer->length, bytes, count);
  buffer->length += count;
}

void append_text(struct buffer *buffer, const char *text) {
  append(buffer, text, length_of(text));
}
