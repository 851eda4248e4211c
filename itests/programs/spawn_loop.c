/* The floor for a launcher: "spawn_loop N PROGRAM" starts N copies with no pipes, waits, and prints how many succeeded. */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

extern char **environ;

int main(int argc, char **argv) {
  int status, succeeded = 0;
  pid_t pid;

  if (argc < 3) {
    fputs("usage: spawn_loop N PROGRAM [ARGUMENT...]\n", stderr);
    return 2;
  }
  for (int left = atoi(argv[1]); left > 0; left--) {
    if (posix_spawn(&pid, argv[2], NULL, NULL, argv + 2, environ) != 0) break;
  }
  while (wait(&status) > 0) succeeded += status == 0;
  printf("%d\n", succeeded);
  return 0;
}
