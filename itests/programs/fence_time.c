/* Times fences over PMI-1: fence_time BYTES ROUNDS. Before each, every rank puts about BYTES.
 * Rank 0 prints the median milliseconds of a round, less the time that its own puts took. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { PMI_FD = 3, VALUE_BYTES = 1000, WARM_UP = 20 };
static FILE *replies;
static char reply[2048];

static void expect(const char *answer) {
  if (!fgets(reply, sizeof reply, replies) || !strstr(reply, answer)) exit(1);
}

static double now_ms(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  int bytes = atoi(argv[1]), rounds = atoi(argv[2]), rank = atoi(getenv("PMI_RANK"));
  double *times = calloc(rounds, sizeof *times);
  char job[512], value[VALUE_BYTES + 1] = {0};
  memset(value, 'x', VALUE_BYTES);

  replies = fdopen(PMI_FD, "r");
  dprintf(PMI_FD, "cmd=init pmi_version=1 pmi_subversion=1\n");
  expect("rc=0");
  dprintf(PMI_FD, "cmd=get_my_kvsname\n");
  expect("kvsname=");
  sscanf(strstr(reply, "kvsname="), "kvsname=%511s", job);
  for (int round = -WARM_UP; round < rounds; round++) {
    for (int put = 0; put * VALUE_BYTES < bytes; put++) {
      dprintf(PMI_FD, "cmd=put kvsname=%s key=%d-%d value=%s\n", job, rank, put, value);
      expect("rc=0");
    }
    double start = now_ms();
    dprintf(PMI_FD, "cmd=barrier_in\n");
    expect("barrier_out");
    if (round >= 0) times[round] = now_ms() - start;
  }
  dprintf(PMI_FD, "cmd=finalize\n");
  expect("finalize_ack");
  qsort(times, rounds, sizeof *times, ascending);
  if (rank == 0) printf("%.3g\n", times[rounds / 2]);
  return 0;
}
