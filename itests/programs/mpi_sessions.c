/* Makes communicators from groups, with no MPI_Init. Rank 0 prints what it has counted.
 *
 *   mpi_sessions         the world, its two halves by parity, an intercommunicator between those, and the world again
 *   mpi_sessions spawn   with MPI_Init: one communicator from a group of this job and two spawned ranks
 */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

static int count(MPI_Comm comm) {
    int one = 1, sum;
    MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, comm);
    return sum;
}

static int count_group(MPI_Group group, const char *tag) {
    MPI_Comm comm;
    MPI_Comm_create_from_group(group, tag, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    int sum = count(comm);
    MPI_Comm_free(&comm);
    return sum;
}

static int spawn(char *program) {
    MPI_Comm parent, other, merged;
    MPI_Group group;
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_get_parent(&parent);
    other = parent;
    if (parent == MPI_COMM_NULL)
        MPI_Comm_spawn(program, (char *[]){"spawn", NULL}, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other, MPI_ERRCODES_IGNORE);
    MPI_Intercomm_merge(other, parent != MPI_COMM_NULL, &merged);
    MPI_Comm_group(merged, &group);
    MPI_Group_rank(group, &rank);
    int sum = count_group(group, "both");
    if (rank == 0) printf("both=%d\n", sum);
    MPI_Group_free(&group);
    MPI_Comm_free(&merged);
    MPI_Comm_disconnect(&other);
    return MPI_Finalize();
}

int main(int argc, char **argv) {
    const char *mode = argc > 1 ? argv[1] : "";
    if (!strcmp(mode, "spawn")) return spawn(argv[0]);
    MPI_Session session;
    MPI_Group world, halves[2];
    MPI_Comm inter;
    int rank, size;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &world);
    MPI_Group_rank(world, &rank);
    MPI_Group_size(world, &size);
    int all = count_group(world, "world"), own = rank % 2;
    for (int half = 0; half < 2; half++) MPI_Group_range_incl(world, 1, (int[][3]){{half, size - 1, 2}}, &halves[half]);
    int half = count_group(halves[own], own ? "odd" : "even");
    MPI_Intercomm_create_from_groups(halves[own], 0, halves[!own], 0, "inter", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &inter);
    int remote = count(inter);
    MPI_Comm_free(&inter);
    int again = count_group(world, "world");
    if (rank == 0) printf("world=%d half=%d remote=%d again=%d\n", all, half, remote, again);
    MPI_Group_free(&halves[0]);
    MPI_Group_free(&halves[1]);
    MPI_Group_free(&world);
    return MPI_Session_finalize(&session);
}
