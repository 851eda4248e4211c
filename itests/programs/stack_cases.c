/* Each rank prints its job and its process id, and does what its argument says until the file "go" exists.
   "stack_cases forbid COMMAND..." runs a command for which ptrace fails, as in a container. That needs root. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static void wait_for_go(void) {
  while (access("go", F_OK) != 0) usleep(50000);
}

/* The parent of vfork is in uninterruptible sleep until its child exits. */
static void wait_in_kernel(void) {
  if (vfork() == 0) {
    wait_for_go();
    _exit(0);
  }
}

static int forbid_ptrace(char **command) {
  struct sock_filter steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ptrace, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
  if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0) execvp(*command, command);
  perror("stack_cases");
  return 2;
}

int main(int count, char **words) {
  if (count > 2 && !strcmp(words[1], "forbid")) return forbid_ptrace(words + 2);
  printf("%s %d\n", getenv("MUSTER_JOB"), getpid());
  fflush(stdout);
  if (count > 1 && !strcmp(words[1], "kernel")) wait_in_kernel();
  if (count > 1 && !strcmp(words[1], "pause")) pause();
  wait_for_go();
  return 0;
}
