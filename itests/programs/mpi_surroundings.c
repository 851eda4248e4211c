/* Prints what an Open MPI rank has learnt from its launcher. Each rank prints one line:
 *
 *   RANK|yields=0|socket=2|numa=2|l3=2|core=1|universe=4|KEY=VALUE|...
 *
 * The sizes are those of MPI_Comm_split_type, and the keys are those of MPI_INFO_ENV.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>

static void split(const char *name, int type) {
    MPI_Comm near;
    int size;
    MPI_Comm_split_type(MPI_COMM_WORLD, type, 0, MPI_INFO_NULL, &near);
    MPI_Comm_size(near, &size);
    printf("|%s=%d", name, size);
}

int main(int argc, char **argv) {
    int rank, found, keys, *universe;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    bool *yields = dlsym(RTLD_DEFAULT, "opal_progress_yield_when_idle");
    printf("%d|yields=%d", rank, yields ? *yields : -1);
    split("socket", OMPI_COMM_TYPE_SOCKET);
    split("numa", OMPI_COMM_TYPE_NUMA);
    split("l3", OMPI_COMM_TYPE_L3CACHE);
    split("core", OMPI_COMM_TYPE_CORE);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_UNIVERSE_SIZE, &universe, &found);
    printf("|universe=%d", found ? *universe : -1);
    MPI_Info_get_nkeys(MPI_INFO_ENV, &keys);
    for (int i = 0; i < keys; i++) {
        char key[MPI_MAX_INFO_KEY + 1], value[MPI_MAX_INFO_VAL + 1];
        MPI_Info_get_nthkey(MPI_INFO_ENV, i, key);
        MPI_Info_get(MPI_INFO_ENV, key, MPI_MAX_INFO_VAL, value, &found);
        printf("|%s=%s", key, value);
    }
    printf("\n");
    fflush(stdout);
    return MPI_Finalize();
}
