/* Jobs that start and meet jobs. Rank 0 prints one line for each thing that it has checked.
 *   spawn N     spawns N ranks, and then two programs of one rank, with arguments and a folder
 *   refused N   spawns N ranks, which must fail, and then a missing program, and then one rank
 *   crash CODE  spawns a rank that exits with this status, and waits for it in vain
 *   keys CASE...  for each CASE, such as "2 map_by=node bind_to=core", spawns that many ranks with those info keys, and
 *               prints "failed", or each one's host, CPU count, first PATH entry and whether it starts among preloaded files
 *   serve NAME  publishes a port, and accepts one client
 *   call NAME   looks the port up until it is there, and connects
 */
#define _GNU_SOURCE
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LINE 512

static int rank;

static void require(int holds, const char *what) {
  if (!holds) {
    fprintf(stderr, "WRONG: %s\n", what);
    MPI_Abort(MPI_COMM_WORLD, 3);
  }
}

/* Every rank sends to every rank of the other side, and then both sides count their hosts together. */
static void talk(MPI_Comm other, int second, const char *label) {
  int remote, size, hosts = 0;
  char host[64] = "";
  MPI_Comm all;

  /* MPICH 5 over OFI can mix up the senders of the first messages, under its own launcher too. */
  MPI_Barrier(other);
  MPI_Comm_remote_size(other, &remote);
  int own, sent[remote], got[remote];
  MPI_Comm_rank(other, &own);
  for (int i = 0; i < remote; i++) sent[i] = 1000 * own + i;
  MPI_Alltoall(sent, 1, MPI_INT, got, 1, MPI_INT, other);
  for (int i = 0; i < remote; i++) require(got[i] == 1000 * i + own, "data from the other side");

  MPI_Intercomm_merge(other, second, &all);
  MPI_Comm_size(all, &size);
  char names[size][sizeof host];
  gethostname(host, sizeof host - 1);
  MPI_Allgather(host, sizeof host, MPI_CHAR, names, sizeof host, MPI_CHAR, all);
  for (int i = 0, first; i < size; i++) {
    for (first = 0; strcmp(names[first], names[i]) != 0;) first++;
    hosts += first == i;
  }
  if (label && rank == 0) printf("%s remote=%d hosts=%d\n", label, remote, hosts);
  fflush(stdout);
  MPI_Comm_free(&all);
  MPI_Comm_disconnect(&other);
}

static void child(MPI_Comm parent, int argc, char **argv) {
  int *program, known;
  char folder[4096];

  if (argc > 1) {
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &program, &known);
    require(known && *program == rank, "MPI_APPNUM");
    require(strcmp(argv[1], rank == 0 ? "two words" : "a=b") == 0, "the argument");
    require(rank == 0 || strcmp(getcwd(folder, sizeof folder), "/usr") == 0, "the folder");
  }
  talk(parent, 1, NULL);
}

static int spawn(MPI_Comm from, char *program, int count, MPI_Comm *children) {
  return MPI_Comm_spawn(program, MPI_ARGV_NULL, count, MPI_INFO_NULL, 0, from, children, MPI_ERRCODES_IGNORE);
}

static void spawn_two(char *self) {
  char *programs[] = {self, self}, *first[] = {"two words", NULL}, *second[] = {"a=b", NULL}, **arguments[] = {first, second};
  int counts[] = {1, 1};
  MPI_Info hints[2];
  MPI_Comm children;

  MPI_Info_create(&hints[0]);
  MPI_Info_create(&hints[1]);
  MPI_Info_set(hints[1], "wdir", "/usr");
  MPI_Comm_spawn_multiple(2, programs, arguments, counts, hints, 0, MPI_COMM_WORLD, &children, MPI_ERRCODES_IGNORE);
  talk(children, 0, "multiple");
  MPI_Info_free(&hints[0]);
  MPI_Info_free(&hints[1]);
}

static void return_errors(void) {
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
}

static void describe_self(MPI_Comm parent) {
  char line[LINE] = "", host[64] = "", folder[4096];
  const char *path = getenv("PATH"), *copies = getenv("MUSTER_PRELOAD_DIR");
  cpu_set_t cpus;

  gethostname(host, sizeof host - 1);
  sched_getaffinity(0, sizeof cpus, &cpus);
  snprintf(line, LINE, "%s,%d,%.*s%s", host, CPU_COUNT(&cpus), (int)strcspn(path, ":"), path,
           copies && strcmp(copies, getcwd(folder, sizeof folder)) == 0 && access("data", R_OK) == 0 ? ",preloaded" : "");
  MPI_Barrier(parent);
  MPI_Send(line, LINE, MPI_CHAR, 0, 0, parent);
  MPI_Comm_disconnect(&parent);
}

static void spawn_with_keys(char *self, char *words) {
  char *arguments[] = {"describe", NULL}, line[LINE];
  int count = atoi(strtok(words, " ")), codes[count], started, good = 0;
  MPI_Info info;
  MPI_Comm children;

  MPI_Info_create(&info);
  for (char *key; (key = strtok(NULL, "="));) MPI_Info_set(info, key, strtok(NULL, " "));
  if (MPI_Comm_spawn(self, arguments, count, info, 0, MPI_COMM_SELF, &children, codes) == MPI_SUCCESS) {
    MPI_Comm_remote_size(children, &started);
    for (int i = 0; i < count; i++) good += codes[i] == MPI_SUCCESS;
    MPI_Barrier(children);
    for (int i = 0; i < started; i++) {
      MPI_Recv(line, LINE, MPI_CHAR, i, 0, children, MPI_STATUS_IGNORE);
      printf("%s%s", i ? " " : "", line);
    }
    if (good != started) printf(" with %d good error codes", good);
    printf("\n");
    MPI_Comm_disconnect(&children);
  } else {
    printf("failed\n");
  }
  fflush(stdout);
  MPI_Info_free(&info);
}

int main(int argc, char **argv) {
  char port[MPI_MAX_PORT_NAME] = "";
  MPI_Comm other;

  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_get_parent(&other);
  if (other != MPI_COMM_NULL && argc == 2 && strcmp(argv[1], "describe") == 0) {
    describe_self(other);
  } else if (other != MPI_COMM_NULL) {
    child(other, argc, argv);
  } else if (argc > 2 && strcmp(argv[1], "keys") == 0) {
    return_errors();
    for (int i = 2; i < argc; i++) spawn_with_keys(argv[0], argv[i]);
  } else if (argc == 3 && strcmp(argv[1], "spawn") == 0) {
    spawn(MPI_COMM_WORLD, argv[0], atoi(argv[2]), &other);
    talk(other, 0, "spawned");
    spawn_two(argv[0]);
  } else if (argc == 3 && strcmp(argv[1], "refused") == 0) {
    return_errors();
    require(spawn(MPI_COMM_SELF, argv[0], atoi(argv[2]), &other) != MPI_SUCCESS, "too many ranks were spawned");
    require(spawn(MPI_COMM_SELF, "/no/such/program", 1, &other) != MPI_SUCCESS, "a missing program was spawned");
    require(spawn(MPI_COMM_SELF, argv[0], 1, &other) == MPI_SUCCESS, "no spawn after those that failed");
    talk(other, 0, "refused twice, then spawned");
  } else if (argc == 3 && strcmp(argv[1], "crash") == 0) {
    char *script[] = {"-c", "echo leaving; exit $0", argv[2], NULL};
    MPI_Comm_spawn("sh", script, 1, MPI_INFO_NULL, 0, MPI_COMM_SELF, &other, MPI_ERRCODES_IGNORE);
  } else if (argc == 3 && strcmp(argv[1], "serve") == 0) {
    if (rank == 0) {
      MPI_Open_port(MPI_INFO_NULL, port);
      MPI_Publish_name(argv[2], MPI_INFO_NULL, port);
    }
    MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other);
    talk(other, 0, "accepted");
    if (rank == 0) {
      MPI_Unpublish_name(argv[2], MPI_INFO_NULL, port);
      MPI_Close_port(port);
      return_errors();
      require(MPI_Lookup_name(argv[2], MPI_INFO_NULL, port) != MPI_SUCCESS, "the name outlived its removal");
    }
  } else {
    require(argc == 3 && strcmp(argv[1], "call") == 0, "the arguments");
    return_errors();
    while (rank == 0 && MPI_Lookup_name(argv[2], MPI_INFO_NULL, port) != MPI_SUCCESS) usleep(50000);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other);
    talk(other, 1, "connected");
  }
  MPI_Finalize();
  return 0;
}
