package dev.muster.runtime.gpus;

import dev.muster.core.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The value of a variable such as CUDA_VISIBLE_DEVICES. An entry that the library would drop or misread in silence is refused. */
record GpuList(String variable, String value) {
    /** Returns its entries. A negative number ends it, and Slurm writes NoDevFiles for no GPU. */
    List<String> entries() {
        List<String> entries = new ArrayList<>();
        for (String entry : value.strip().replaceFirst(",$", "").split(",", -1)) {
            if (value.isBlank() || entry.strip().matches("(?i)-[0-9]+|none|NoDevFiles")) {
                break;
            }
            entries.add(entry.strip());
        }
        return entries;
    }

    /** Returns the entries that are numbers, whose meaning depends on the GPUs that a process can open. */
    List<String> numbers() {
        return entries().stream().filter(entry -> entry.matches("[0-9.]+")).toList();
    }

    /**
     * Returns the devices that it names. Numbers at its end that the node lacks are passed over, as the libraries do.
     *
     * @param numbered what each number stands for
     * @param named what any other entry stands for
     */
    List<Gpu> pick(List<List<Gpu>> numbered, Function<String, List<Gpu>> named) {
        List<Gpu> picked = new ArrayList<>();
        String lacking = "";
        for (String entry : entries()) {
            boolean isNumber = entry.matches("[0-9]{1,9}");
            if (isNumber && Integer.parseInt(entry) >= numbered.size()) {
                lacking = lacking.isEmpty() ? entry : lacking;
                continue;
            }
            if (!lacking.isEmpty()) {
                throw refusal("names GPU " + lacking + ", but only " + numbered.size() + " can be opened");
            }
            for (Gpu gpu : isNumber ? numbered.get(Integer.parseInt(entry)) : named.apply(entry)) {
                if (picked.stream().anyMatch(other -> GpuIds.overlap(other.id(), gpu.id()))) {
                    throw refusal("names a GPU twice");
                }
                picked.add(gpu);
            }
        }
        return picked;
    }

    /** Returns the one device whose UUID starts so, or refuses. */
    Gpu withUuid(String entry, List<Gpu> gpus) {
        List<Gpu> found =
                gpus.stream().filter(gpu -> startsUuid(entry, gpu.uuid())).toList();
        if (found.size() > 1) {
            throw refusal("has '" + entry + "', with which " + found.size() + " UUIDs start");
        }
        return found.stream().findFirst().orElseThrow(() -> unknown(entry));
    }

    static boolean startsUuid(String entry, String uuid) {
        return entry.matches("(GPU|MIG)-.+")
                && uuid.toLowerCase(Locale.ROOT).startsWith(entry.toLowerCase(Locale.ROOT));
    }

    static List<List<Gpu>> singly(List<Gpu> gpus) {
        return gpus.stream().map(List::of).toList();
    }

    Refusal unknown(String entry) {
        return refusal("has '" + entry + "', which names no GPU that can be opened");
    }

    private Refusal refusal(String problem) {
        return new Refusal(
                this + " " + problem,
                "List the host's GPUs once each, with commas between them, or unset the variable.");
    }

    @Override
    public String toString() {
        return variable + "=" + value;
    }
}
