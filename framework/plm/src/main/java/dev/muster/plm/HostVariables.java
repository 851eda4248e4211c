package dev.muster.plm;

import java.util.List;

/** The variables that a scheduler sets for each host by itself. Ranks get those of their daemon, so a launcher should not send the head's. */
public final class HostVariables {
    public static final String TEMPORARY_FOLDER = "TMPDIR";

    /** Each lists, with commas between them, the GPUs that a process may use. */
    public static final List<String> GPU_LISTS = List.of(
            "CUDA_VISIBLE_DEVICES",
            "NVIDIA_VISIBLE_DEVICES",
            "ROCR_VISIBLE_DEVICES",
            "HIP_VISIBLE_DEVICES",
            "GPU_DEVICE_ORDINAL",
            "ZE_AFFINITY_MASK");

    private HostVariables() {}

    public static boolean contains(String name) {
        return name.equals(TEMPORARY_FOLDER) || GPU_LISTS.contains(name);
    }
}
