package dev.muster.runtime.gpus;

/**
 * What a rank can be given: a GPU, or a part of one.
 *
 * @param id as {@link GpuIds} numbers it
 * @param name its entry in the vendor's variable
 * @param uuid as the vendor's variable takes it, or ""
 */
record Gpu(int id, String name, String uuid) {
    Gpu byUuid() {
        return uuid.isEmpty() ? this : new Gpu(id, uuid, uuid);
    }
}
