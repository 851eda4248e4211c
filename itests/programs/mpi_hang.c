/* An MPI job that never ends. Rank 0 prints "hanging" once all ranks have their shared memory. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int rank;

  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) puts("hanging");
  fflush(stdout);
  for (;;) pause();
}
