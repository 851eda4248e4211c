/* Solves Laplace's equation on a strip by Jacobi iteration, and survives failures through Muster's snapshots.
 *
 *   mpicc -O2 -o jacobi jacobi.c
 *   muster run -n 4 --snapshot-dir snapshots --max-restarts 3 ./jacobi [ITERATIONS [SAVE_EVERY [PACE_FILE]]]
 *
 * For a given number of ranks, the result is the same to the bit however often the job was restarted. To try that out,
 * name a PACE_FILE: the ranks go no further than the iteration whose number it holds, until you raise that. A
 * checkpoint takes them one further.
 */
#define _POSIX_C_SOURCE 200809L
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum { ROWS = 32, COLUMNS = 128 };

/* This rank's rows, between a copy of each neighbour's nearest one. */
static double grid[ROWS + 2][COLUMNS];
static double change;
static int rank, size;
static volatile sig_atomic_t asked;

static void fail(const char *what) {
    perror(what);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static void note_request(int number) {
    (void)number;
    asked = 1;
}

static void catch_requests(void) {
    const char *name = getenv("MUSTER_CHECKPOINT_SIGNAL");
    struct sigaction action = {.sa_handler = note_request, .sa_flags = SA_RESTART};
    if (name && strcmp(name, "USR1") == 0) sigaction(SIGUSR1, &action, NULL);
    if (name && strcmp(name, "USR2") == 0) sigaction(SIGUSR2, &action, NULL);
}

/* Fills N.tmp and renames it to N. Muster does the rest, syncing included. */
static void save(long iteration) {
    const char *parent = getenv("MUSTER_SAVE_DIR");
    char draft[PATH_MAX], path[PATH_MAX + 8];
    if (!parent) return;
    snprintf(draft, sizeof draft, "%s/%ld.tmp", parent, iteration);
    snprintf(path, sizeof path, "%s/grid", draft);
    FILE *file = mkdir(draft, 0700) == 0 ? fopen(path, "wb") : NULL;
    if (!file || fwrite(grid, sizeof grid, 1, file) != 1 || fwrite(&change, sizeof change, 1, file) != 1 || fclose(file))
        fail(path);
    snprintf(path, sizeof path, "%s/%ld", parent, iteration);
    if (rename(draft, path)) fail(path);
}

/* Returns the number of iterations that are done. */
static long restore(void) {
    const char *folder = getenv("MUSTER_RESTORE_DIR"), *number = getenv("MUSTER_SNAPSHOT");
    char path[PATH_MAX];
    if (!folder || !number) {
        for (int row = 1; row <= ROWS; row++) grid[row][0] = 1 + rank * ROWS + row;
        return 0;
    }
    snprintf(path, sizeof path, "%s/grid", folder);
    FILE *file = fopen(path, "rb");
    if (!file || fread(grid, sizeof grid, 1, file) != 1 || fread(&change, sizeof change, 1, file) != 1 || fclose(file))
        fail(path);
    return atol(number);
}

static void iterate(void) {
    static double old[ROWS + 2][COLUMNS];
    int above = rank > 0 ? rank - 1 : MPI_PROC_NULL, below = rank + 1 < size ? rank + 1 : MPI_PROC_NULL;
    MPI_Sendrecv(grid[1], COLUMNS, MPI_DOUBLE, above, 0, grid[ROWS + 1], COLUMNS, MPI_DOUBLE, below, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv(grid[ROWS], COLUMNS, MPI_DOUBLE, below, 1, grid[0], COLUMNS, MPI_DOUBLE, above, 1, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    memcpy(old, grid, sizeof grid);
    change = 0;
    for (int row = 1; row <= ROWS; row++) {
        for (int column = 1; column < COLUMNS - 1; column++) {
            grid[row][column] =
                (old[row - 1][column] + old[row + 1][column] + old[row][column - 1] + old[row][column + 1]) / 4;
            double step = grid[row][column] - old[row][column];
            if (step > change) change = step;
        }
    }
}

/* Ranks get the signal at different moments, so they agree here on whether to save. A maximum, unlike a sum, does not
 * depend on the order in which MPI takes the ranks. */
static int agree_on_change_and_request(void) {
    double values[2] = {change, asked};
    MPI_Allreduce(MPI_IN_PLACE, values, 2, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    change = values[0];
    return values[1] > 0;
}

static void await_permission(const char *pace_file, long iteration) {
    static long allowed;
    while (pace_file && allowed < iteration && !asked) {
        FILE *file = fopen(pace_file, "r");
        if (file && fscanf(file, "%ld", &allowed) != 1) allowed = 0;
        if (file) fclose(file);
        if (allowed < iteration) nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    }
}

static void report(long iterations) {
    const unsigned char *bytes = (const unsigned char *)grid[1];
    uint64_t hash = 0xcbf29ce484222325u + rank, all; /* FNV-1a */
    for (size_t i = 0; i < ROWS * sizeof grid[1]; i++) hash = (hash ^ bytes[i]) * 0x100000001b3u;
    MPI_Reduce(&hash, &all, 1, MPI_UINT64_T, MPI_BXOR, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("result of %ld iterations: change %a, grid %016" PRIx64 "\n", iterations, change, all);
}

static long positive(const char *text) {
    char *end;
    errno = 0;
    long value = strtol(text, &end, 10);
    if (errno || *end || value < 1) {
        fprintf(stderr, "'%s' is no positive number\nusage: jacobi [ITERATIONS [SAVE_EVERY [PACE_FILE]]]\n", text);
        exit(2);
    }
    return value;
}

int main(int argc, char **argv) {
    catch_requests();
    long iterations = argc > 1 ? positive(argv[1]) : 100000, save_every = argc > 2 ? positive(argv[2]) : 10000;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    long done = restore();
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) printf("starting after iteration %ld\n", done);
    fflush(stdout);
    while (done < iterations) {
        await_permission(argc > 3 ? argv[3] : NULL, ++done);
        iterate();
        if (agree_on_change_and_request() || done % save_every == 0) {
            asked = 0;
            save(done);
        }
    }
    report(done);
    MPI_Finalize();
    return 0;
}
