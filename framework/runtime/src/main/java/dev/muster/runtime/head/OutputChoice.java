package dev.muster.runtime.head;

import dev.muster.core.Refusal;
import dev.muster.iof.Iof;
import dev.muster.mca.Selection;
import dev.muster.mca.Setting;
import dev.muster.mca.Settings;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.job.JobRequest;
import dev.muster.runtime.launch.JobOutput;
import dev.muster.runtime.protocol.LaunchSpec;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Narrows the iof setting to the components that are asked for, so that no other is loaded. */
final class OutputChoice {
    private static final String FILES = "files";
    private static final String JSON = "json";

    private OutputChoice() {}

    /** Unless the user lists components, this only leaves built-in ones out, so a third party's is still used. */
    static void narrow(Settings settings, JobRequest request, List<String> allowed) {
        boolean toFiles = !request.fileNames().isEmpty();
        boolean onlyFiles =
                request.filePrefix().isPresent() && !request.layout().isCopied();
        String option = request.layout().hasFiles() ? "--stdout-file or --stderr-file" : "--output-filename";
        Selection given = Selection.parse(Iof.FRAMEWORK, settings.get(Frameworks.IOF.selection()));
        String source = settings.source(Iof.FRAMEWORK);
        Set<String> names = new LinkedHashSet<>(given.names());
        if (given.excludes()) {
            if (toFiles && names.contains(FILES)) {
                throw new Refusal(
                        option + " needs iof files, which is left out (from " + source + ")",
                        "Drop the option, or take files off the list after ^.");
            }
            if (toFiles && !allowed.contains(FILES)) {
                throw new Refusal(
                        option + " needs iof files, which this installation does not have", "Drop the option.");
            }
            // A site's distribution may lack either.
            Map<String, Boolean> wanted = Map.of(JSON, false, JobOutput.CONSOLE, !onlyFiles, FILES, toFiles);
            for (String builtIn : List.of(JSON, JobOutput.CONSOLE, FILES)) {
                if (!wanted.getOrDefault(builtIn, true) && allowed.contains(builtIn)) {
                    names.add(builtIn);
                }
            }
        } else if (names.contains(JobOutput.CONSOLE) && names.contains(JSON)) {
            throw new Refusal(
                    "iof console and json (from " + source + ") would both write to standard output",
                    "Choose one of them. For plain text beside JSON, add --output-filename PREFIX.");
        } else if (names.contains(JSON) && request.terminalRank() != LaunchSpec.NO_RANK) {
            throw new Refusal(
                    "--tty is given beside iof json (from " + source + "), whose records would lack that rank's output",
                    "Drop --tty, or give --mca iof console.");
        } else if (toFiles) {
            Optional<Setting> lock = settings.lock(Iof.FRAMEWORK);
            if (lock.isPresent() && !names.contains(FILES)) {
                throw lock.get().overriddenBy("given files too (by " + option + ")");
            }
            names.add(FILES);
        } else if (names.contains(FILES)) {
            throw new Refusal(
                    "iof files (from " + source + ") has no name for its files", "Add --output-filename PREFIX.");
        }
        settings.set(Iof.FRAMEWORK, (given.excludes() ? "^" : "") + String.join(",", names), source);
    }
}
