/* Times messages between two ranks that are bound to a core each. Rank 0 prints "latency P A": the nanoseconds of half a
 * ping-pong of 8 bytes, and of an MPI_Allreduce of one number. Each is the median of many batches, which take turns. */
#define _GNU_SOURCE
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

enum { WARM_UP = 40, BATCHES = 101, CALLS = 1000 };

static int rank;

static void require(int holds, const char *what) {
  if (!holds) {
    fprintf(stderr, "WRONG: %s\n", what);
    MPI_Abort(MPI_COMM_WORLD, 3);
  }
}

static double ping_pong(void) {
  long count = 0;
  double start = MPI_Wtime();
  for (int i = 0; i < CALLS; i++) {
    if (rank == 0) MPI_Send(&count, 1, MPI_LONG, 1, 0, MPI_COMM_WORLD);
    MPI_Recv(&count, 1, MPI_LONG, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    count++;
    if (rank == 1) MPI_Send(&count, 1, MPI_LONG, 0, 0, MPI_COMM_WORLD);
  }
  double seconds = MPI_Wtime() - start;
  require(count == 2 * CALLS - rank, "the count of messages");
  return seconds * 1e9 / (2 * CALLS);
}

static double allreduce(void) {
  long own = rank + 1, sum, total = 0;
  double start = MPI_Wtime();
  for (int i = 0; i < CALLS; i++) {
    MPI_Allreduce(&own, &sum, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    total += sum;
  }
  double seconds = MPI_Wtime() - start;
  require(total == 3 * CALLS, "the sum");
  return seconds * 1e9 / CALLS;
}

static int rising(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values) {
  qsort(values, BATCHES, sizeof *values, rising);
  return values[BATCHES / 2];
}

int main(int argc, char **argv) {
  double pings[WARM_UP + BATCHES], sums[WARM_UP + BATCHES];
  cpu_set_t own, both[2];
  int size;

  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  require(size == 2, "the number of ranks");
  sched_getaffinity(0, sizeof own, &own);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, both, sizeof own, MPI_BYTE, MPI_COMM_WORLD);
  CPU_AND(&own, &both[0], &both[1]);
  require(CPU_COUNT(&own) == 0, "the ranks share a CPU");
  for (int i = 0; i < WARM_UP + BATCHES; i++) {
    pings[i] = ping_pong();
    sums[i] = allreduce();
  }
  if (rank == 0) printf("latency %.2f %.2f\n", median(pings + WARM_UP), median(sums + WARM_UP));
  MPI_Finalize();
  return 0;
}
