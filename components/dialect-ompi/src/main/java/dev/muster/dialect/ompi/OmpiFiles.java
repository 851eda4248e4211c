package dev.muster.dialect.ompi;

import static dev.muster.dialect.ompi.OmpiParameters.OMPI;
import static dev.muster.dialect.ompi.OmpiParameters.PRTE;

import dev.muster.core.Bytes;
import dev.muster.core.TextFile;
import dev.muster.dialect.LauncherFiles;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.ShellWords;
import dev.muster.dialect.Use;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The files of parameters and of programs that Open MPI and PRRTE read. */
final class OmpiFiles {
    private static final String KIND = "parameter file";
    private static final String TUNE = "--tune";

    /** A parameter, or with no name a variable of -x, as a line of a file sets it. */
    private record Assignment(TextFile.Line line, String name, Bytes value) {}

    private OmpiFiles() {}

    static List<Rule> rules() {
        return List.of(
                Rule.option("--app").takes("FILE").means("--app {FILE}"),
                Rule.option(TUNE)
                        .takes("FILES")
                        .honoured("--tune for each file, which may also have lines of -x and --mca", OmpiFiles::tune),
                Rule.option("-am", "--amca").takes("FILES").honoured("--tune for each file", (use, request) -> {
                    for (String file : files(use.text())) {
                        request.add(TUNE, file);
                    }
                }));
    }

    /** Muster reads a file itself, unless it has options. */
    private static void tune(Use use, Request request) {
        for (String file : files(use.text())) {
            if (!hasOptions(file, request)) {
                request.add(TUNE, file);
            }
        }
    }

    private static boolean hasOptions(String name, Request request) {
        Optional<String> file = LauncherFiles.existing(request, name);
        return file.isPresent()
                && TextFile.read(KIND, file.get()).stream()
                        .anyMatch(line -> line.text().startsWith("-"));
    }

    /** Returns the files of a list with the weakest first. Open MPI's lists have the strongest first. */
    private static List<String> files(String list) {
        return List.of(list.split(",", -1)).reversed();
    }

    /** Reads the weakest file first. The library reads its own settings from the standing files. */
    static void read(Request request) {
        List<Optional<String>> ofOmpi = new ArrayList<>();
        Optional<String> named = setting("mca_base_param_files", request).or(() -> setting("mca_param_files", request));
        if (named.isPresent()) {
            for (String file : files(named.get().replace(':', ','))) {
                ofOmpi.add(LauncherFiles.existing(request, file));
            }
        } else {
            ofOmpi.add(installed("openmpi-mca-params.conf", request));
            ofOmpi.add(LauncherFiles.under(request, "HOME", ".openmpi/mca-params.conf"));
        }
        for (String parameter : List.of("mca_base_param_file_prefix", "mca_base_envar_file_prefix")) {
            for (String file : files(setting(parameter, request).orElse(""))) {
                ofOmpi.add(LauncherFiles.existing(request, file));
            }
        }
        assign(OMPI, ofOmpi, request);
        if (OmpiDialect.isVersion5(request)) {
            assign(
                    PRTE,
                    List.of(
                            installed("prte-mca-params.conf", request),
                            LauncherFiles.under(request, "HOME", ".prte/mca-params.conf")),
                    request);
        }
        readTuneFiles(request);
    }

    private static Optional<String> setting(String name, Request request) {
        return request.parameter(name).or(() -> request.environment().text(OMPI + name));
    }

    private static Optional<String> installed(String name, Request request) {
        return request.environment().text("OPAL_PREFIX").isPresent()
                ? LauncherFiles.under(request, "OPAL_PREFIX", "etc/" + name)
                : LauncherFiles.installed(request, "ompi_info", name, "/etc/openmpi/" + name);
    }

    private static void assign(String prefix, List<Optional<String>> files, Request request) {
        for (Optional<String> file : files) {
            for (Assignment given : file.isPresent() ? parse(file.get()) : List.<Assignment>of()) {
                request.onBehalfOf(given.line).assign(prefix + given.name, given.value);
            }
        }
    }

    private static void readTuneFiles(Request request) {
        Map<String, Assignment> last = new LinkedHashMap<>();
        for (Use use : request.uses(TUNE)) {
            for (String file : files(use.text())) {
                for (Assignment given :
                        hasOptions(file, request) ? parse(request.fileToRead(KIND, file)) : List.<Assignment>of()) {
                    last.put(
                            given.name.isEmpty()
                                    ? "-x " + given.value.toString().split("=", 2)[0]
                                    : given.name,
                            given);
                }
            }
        }
        for (Assignment given : last.values()) {
            Request line = request.onBehalfOf(given.line);
            if (given.name.isEmpty()) {
                line.add("-x", List.of(given.value));
                continue;
            }
            line.assign(OMPI + given.name, given.value);
            if (!OmpiParameters.steersTheLauncher(given.name)
                    && request.environment().bytes(OMPI + given.name) == null) {
                line.add("--mca", List.of(Bytes.utf8(given.name), given.value));
            }
        }
    }

    private static List<Assignment> parse(String file) {
        List<Assignment> assignments = new ArrayList<>();
        for (TextFile.Line line : TextFile.read(KIND, file)) {
            String[] parts = line.text().split("=", 2);
            if (line.text().startsWith("-")) {
                parseOptions(line, assignments);
            } else if (parts.length == 2 && parts[0].strip().matches("[\\w.-]+")) {
                String value = parts[1].replaceFirst("\\s#.*", "").strip().replaceFirst("^([\"'])(.*)\\1$", "$2");
                assignments.add(new Assignment(line, parts[0].strip(), Bytes.utf8(value)));
            } else if (!line.text().startsWith("//")) {
                throw line.refusal("cannot make sense of '" + line.text() + "'", "Write it as: name = value");
            }
        }
        return assignments;
    }

    private static void parseOptions(TextFile.Line line, List<Assignment> assignments) {
        // Open MPI allows spaces around the "=" of -x.
        String text = Bytes.utf8(line.text().replaceAll("(-x\\s+\\w+)\\s*=\\s*", "$1="))
                .toLatin1();
        List<Bytes> words = ShellWords.split(new TextFile.Line(line.file(), line.number(), text));
        int at = 0;
        while (at < words.size()) {
            String option = words.get(at).toString();
            if (option.matches("--?x") && at + 1 < words.size()) {
                assignments.add(new Assignment(line, "", words.get(at + 1)));
                at += 2;
            } else if (option.matches("--?mca") && at + 2 < words.size()) {
                assignments.add(new Assignment(line, words.get(at + 1).toString(), words.get(at + 2)));
                at += 3;
            } else {
                throw line.refusal(
                        "cannot make sense of '" + option + "'",
                        "Write -x NAME=VALUE, --mca NAME VALUE, or name = value.");
            }
        }
    }
}
