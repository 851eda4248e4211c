/* The last rank is killed. The others wait for SIGUSR1, and print the failed rank that MPICH 5 then reads from its launcher. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static volatile sig_atomic_t signalled;

static void note(int number) { signalled = number; }

int main(int argc, char **argv) {
    int rank, size, count, first = 0, lost;
    MPI_Group world, failed;
    signal(SIGUSR1, note); /* MPICH's own handler calls this one. */
    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == size - 1) raise(SIGKILL);
    while (!signalled) usleep(5000);
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPIX_Comm_get_failed(MPI_COMM_WORLD, &failed);
    MPI_Group_size(failed, &count);
    MPI_Group_translate_ranks(failed, 1, &first, world, &lost);
    printf("failed=%d first=%d\n", count, lost);
    return 0; /* MPI_Finalize needs every rank. */
}
