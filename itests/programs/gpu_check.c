/*
 * Prints the PCI address of each GPU that Muster gave this rank, as CUDA reports it. Given a file that all hosts share,
 * it also sums the ranks' numbers with NCCL. See itests/tools/check-gpus.
 */
#include <cuda_runtime_api.h>
#include <nccl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CUDA(call) do { cudaError_t e = (call); if (e != cudaSuccess) fail(#call, cudaGetErrorString(e)); } while (0)
#define NCCL(call) do { ncclResult_t e = (call); if (e != ncclSuccess) fail(#call, ncclGetErrorString(e)); } while (0)

static void fail(const char *what, const char *why) {
    fprintf(stderr, "%s: %s\n", what, why);
    exit(1);
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    if (!value) fail(name, "is not set");
    return value;
}

/* Rank 0 renames the file into place, so that the others never read a part of it. */
static ncclUniqueId share_id(int rank, const char *path) {
    ncclUniqueId id;
    FILE *file;
    if (rank == 0) {
        char draft[4096];
        snprintf(draft, sizeof draft, "%s.new", path);
        NCCL(ncclGetUniqueId(&id));
        file = fopen(draft, "wb");
        if (!file || fwrite(&id, sizeof id, 1, file) != 1 || fclose(file) || rename(draft, path)) fail(path, "cannot be written");
        return id;
    }
    while (!(file = fopen(path, "rb"))) usleep(50000);
    if (fread(&id, sizeof id, 1, file) != 1) fail(path, "cannot be read");
    fclose(file);
    return id;
}

static void sum_ranks(int rank, int size, const char *path) {
    ncclComm_t ranks;
    void *on_gpu;
    int sum = rank + 1;
    ncclUniqueId id = share_id(rank, path);
    NCCL(ncclCommInitRank(&ranks, size, id, rank));
    CUDA(cudaMalloc(&on_gpu, sizeof sum));
    CUDA(cudaMemcpy(on_gpu, &sum, sizeof sum, cudaMemcpyHostToDevice));
    NCCL(ncclAllReduce(on_gpu, on_gpu, 1, ncclInt, ncclSum, ranks, 0));
    CUDA(cudaMemcpy(&sum, on_gpu, sizeof sum, cudaMemcpyDeviceToHost));
    if (sum != size * (size + 1) / 2) fail("ncclAllReduce", "gave a wrong sum");
    NCCL(ncclCommDestroy(ranks));
}

int main(int argc, char **argv) {
    int rank = atoi(variable("MUSTER_RANK"));
    char *devices = strdup(variable("MUSTER_GPU_DEVICES"));
    for (char *number = strtok(devices, ","); number; number = strtok(NULL, ",")) {
        char address[32];
        unsigned domain, bus, slot, function;
        CUDA(cudaSetDevice(atoi(number)));
        CUDA(cudaFree(NULL)); /* This opens the device. */
        CUDA(cudaDeviceGetPCIBusId(address, sizeof address, atoi(number)));
        if (sscanf(address, "%x:%x:%x.%x", &domain, &bus, &slot, &function) != 4) fail(address, "is no PCI address");
        printf("%d %04x:%02x:%02x.%x\n", rank, domain, bus, slot, function);
    }
    free(devices);
    if (argc > 1) sum_ranks(rank, atoi(variable("MUSTER_SIZE")), argv[1]);
    return 0;
}
