package dev.muster.cli.options;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.commons.cli.Option;

/** The list of options that {@code --help} prints. */
final class HelpText {
    /** Options that serve one task. Spaces separate their names. */
    private record Section(String title, String names) {}

    private static final int COLUMN = 30;

    /** A command with more options than fit on a screen has them in sections. */
    private static final int LONGEST_PLAIN_LIST = 40;

    private static final List<Section> SECTIONS = List.of(
            new Section("Ranks and hosts", "n N ppn host hostfile rankfile nnodes oversubscribe nolocal app"),
            new Section("CPUs, memory and GPUs", "map-by rank-by bind-to bind-memory cpu-set gpus-per-rank"),
            new Section(
                    "The ranks' variables and folder",
                    "x genv env rank-env genvlist envlist unset-env env-for wdir umask pmi-port"),
            new Section(
                    "Input and output",
                    "stdin tag-output tag-format timestamp-output merge-stderr-to-stdout output-filename"
                            + " stdout-file stderr-file copy-output copy-tag route-output"),
            new Section(
                    "Surviving failures",
                    "max-restarts min-ranks snapshot-dir snapshot-files restart-args checkpoint-every resume"),
            new Section(
                    "Time limits and signals",
                    "timeout stall-timeout stall-file save-before-end requeue grace forward-signals"),
            new Section("Many jobs", "each batch results batch-line dvm"),
            new Section("Hosts that lack Muster or your files", "preload-muster preload-binary preload-files prefix"),
            new Section("Debugging", "tty report report-exits report-bindings timing"),
            new Section("Parameters", "mca tune"));

    private HelpText() {}

    static String of(Collection<Option> options) {
        List<Option> left = new ArrayList<>(options);
        left.removeIf(option -> option.getDescription() == null);
        if (left.size() <= LONGEST_PLAIN_LIST) {
            return "\n" + rows(left);
        }
        StringBuilder text = new StringBuilder();
        for (Section section : SECTIONS) {
            List<Option> own = new ArrayList<>();
            for (String name : section.names().split(" ", -1)) {
                left.stream().filter(option -> option.getKey().equals(name)).forEach(own::add);
            }
            left.removeAll(own);
            if (!own.isEmpty()) {
                text.append('\n').append(section.title()).append(":\n").append(rows(own));
            }
        }
        return text + "\nOther options:\n" + rows(left);
    }

    private static String rows(List<Option> options) {
        StringBuilder text = new StringBuilder();
        for (Option option : options) {
            String form = "  " + Syntax.dashed(option) + (option.hasArg() ? " " + option.getArgName() : "");
            text.append(form)
                    .repeat(' ', Math.max(1, COLUMN - form.length()))
                    .append(option.getDescription())
                    .append('\n');
        }
        return text.toString();
    }
}
