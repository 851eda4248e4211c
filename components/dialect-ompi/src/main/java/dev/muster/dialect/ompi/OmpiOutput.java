package dev.muster.dialect.ompi;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dialect.Patterns;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The tags of the ranks' output, and its files. */
final class OmpiOutput {
    private static final String NO_XML = "Use --mca iof json for output that a program reads.";
    private static final String NO_XTERM = "Start xterm as the program: xterm -e PROGRAM.";
    private static final String TIME = "{time:EEE MMM ppd HH:mm:ss uuuu}";
    private static final String STREAM = "<{stream}>:";
    private static final String TAG = "[{job},{rank}]";

    /** Version 5 puts the job's name into the names of files. */
    private static final String JOB_NAME = "prterun-{id}@{job}";

    private static final List<String> DIRECTIVES = List.of(
            "tag",
            "tag-detailed",
            "tag-fullname",
            "rank",
            "timestamp",
            "xml",
            "merge-stderr-to-stdout",
            "directory",
            "filename",
            "copy",
            "nocopy",
            "raw");

    private OmpiOutput() {}

    static List<Rule> rules() {
        return List.of(
                Rule.option("--tag-output").means("--tag-output"),
                Rule.variable("OMPI_MCA_orte_tag_output", "PRTE_MCA_iof_tag_output")
                        .asSwitch()
                        .means("--tag-output"),
                Rule.option("--timestamp-output").means("--timestamp-output"),
                Rule.variable("OMPI_MCA_orte_timestamp_output", "PRTE_MCA_iof_timestamp_output")
                        .asSwitch()
                        .means("--timestamp-output"),
                Rule.option("--merge-stderr-to-stdout").means("--merge-stderr-to-stdout"),
                Rule.variable("OMPI_MCA_iof_base_redirect_app_stderr_to_stdout")
                        .asSwitch()
                        .means("--merge-stderr-to-stdout"),
                Rule.option("--output")
                        .takes("DIRECTIVES")
                        .honoured("--tag-format, --stdout-file and --stderr-file", OmpiOutput::direct),
                Rule.option("--output-filename")
                        .takes("NAME")
                        .honouredLater("--stdout-file, --stderr-file and --copy-output"),
                Rule.option("--output-directory")
                        .takes("FOLDER")
                        .honoured("--stdout-file, --stderr-file and --copy-output", OmpiOutput::toNamedFiles),
                Rule.option("--stream-buffering").takes("MODE").means("-x OMPI_MCA_ompi_stream_buffering={MODE}"),
                Rule.variable("OMPI_MCA_ess_base_stream_buffering")
                        .accepted("The MPI library sets the buffers of its own streams."),
                Rule.variable(
                                "OMPI_MCA_iof_base_output_limit",
                                "PRTE_MCA_iof_base_output_limit",
                                "PRTE_MCA_iof_output_limit")
                        .accepted("Ranks wait for a slow reader, so no output piles up."),
                Rule.variable("OMPI_MCA_orte_map_stddiag_to_stderr", "OMPI_MCA_orte_map_stddiag_to_stdout")
                        .accepted("Ranks have no third stream, and write their diagnostics to standard error."),
                Rule.option("--xml").refused(NO_XML),
                Rule.option("--xml-file").takes("FILE").refused(NO_XML),
                Rule.variable("OMPI_MCA_orte_xml_output", "PRTE_MCA_iof_xml_output")
                        .asSwitch()
                        .refused(NO_XML),
                Rule.variable("OMPI_MCA_orte_xml_file").refused(NO_XML),
                Rule.option("--xterm").takes("RANKS").refused(NO_XTERM),
                Rule.variable("OMPI_MCA_orte_xterm", "PRTE_MCA_prte_xterm").refused(NO_XTERM));
    }

    static void complete(Request request) {
        for (Use use : request.uses("--output-filename")) {
            toNamedFiles(use, request.onBehalfOf(use));
        }
        // With one stream there is no file for errors.
        if (request.has("--merge-stderr-to-stdout") && request.has("--stdout-file")) {
            request.remove("--stderr-file");
        }
        boolean version5 =
                OmpiDialect.isVersion5(request) || !request.uses("--output").isEmpty();
        String tag = (request.has("--tag-output") ? TAG : "") + STREAM + (version5 ? " " : "");
        if (request.has("--timestamp-output")) {
            List<String> given = request.values("--tag-format");
            request.remove("--timestamp-output");
            request.remove("--tag-format");
            request.add(
                    "--tag-format", (version5 ? "[" + TIME + "]" : TIME) + (given.isEmpty() ? tag : given.getLast()));
        } else if (request.has("--tag-output")) {
            request.add("--tag-format", tag);
        }
    }

    private static void toNamedFiles(Use use, Request request) {
        String[] parts = use.values().getFirst().toLatin1().split(":", 2);
        List<String> qualifiers = parts.length == 1
                ? List.of()
                : List.of(parts[1].toLowerCase(Locale.ROOT).split("[,:]", -1));
        if (!Set.of("nocopy", "nojobid").containsAll(qualifiers)) {
            throw new Refusal(
                    use.name() + " has no qualifier '" + Bytes.latin1(parts[1]) + "'",
                    "After the name, write :nocopy, :nojobid or :nocopy,nojobid.");
        }
        boolean isFolder = use.name().equals("--output-directory");
        if (!isFolder && OmpiDialect.isVersion5(request)) {
            toFiles(parts[0], request);
        } else {
            toFolder(parts[0], qualifiers.contains("nojobid") ? "" : isFolder ? "/" + JOB_NAME : "/{job}", request);
        }
        if (!qualifiers.contains("nocopy")) {
            request.add("--copy-output");
        }
    }

    private static void toFolder(String folder, String job, Request request) {
        addFiles(folder, job + "/rank.{padded_rank}/", "stdout", "stderr", request);
    }

    private static void toFiles(String prefix, Request request) {
        addFiles(prefix, "." + JOB_NAME + ".{padded_rank}.", "out", "err", request);
    }

    private static void addFiles(String name, String middle, String output, String errors, Request request) {
        if (name.isEmpty()) {
            throw new Refusal("the output files have no name", "Give one, such as logs/run.");
        }
        Bytes start = Patterns.quote(Bytes.latin1(name));
        request.add("--stdout-file", List.of(start.concat(Bytes.utf8(middle + output))));
        request.add("--stderr-file", List.of(start.concat(Bytes.utf8(middle + errors))));
    }

    private static void direct(Use use, Request request) {
        List<String> given = new ArrayList<>();
        for (String item : use.values().getFirst().toLatin1().split("[,:]", -1)) {
            String[] parts = item.split("=", 2);
            String name = parts.length == 2 ? parts[1] : "";
            given.add(directive(parts[0].strip().toLowerCase(Locale.ROOT)));
            switch (given.getLast()) {
                case "directory" -> toFolder(name, "/" + JOB_NAME, request);
                case "filename" -> toFiles(name, request);
                case "timestamp" -> request.add("--timestamp-output");
                case "merge-stderr-to-stdout" -> request.add("--merge-stderr-to-stdout");
                case "raw" -> request.add("--mca", "iof_base_line_wait_ms", "1");
                case "xml" -> throw new Refusal("Muster writes no XML", NO_XML);
                case "tag-detailed" ->
                    throw new Refusal(
                            "a tag cannot hold the process id",
                            "Use --tag-format '[{job},{rank}][{host}]<{stream}>: '.");
                default -> {}
            }
            if (parts.length == 2 && !Set.of("directory", "filename").contains(given.getLast())) {
                throw new Refusal("'" + parts[0] + "' takes no value", "Name it by itself, or leave it out.");
            }
        }
        if ((given.contains("directory") || given.contains("filename")) && !given.contains("nocopy")) {
            request.add("--copy-output");
        }
        if (given.contains("tag")) {
            request.add("--tag-format", TAG + STREAM + " ");
        } else if (given.contains("tag-fullname")) {
            request.add("--tag-format", "[" + JOB_NAME + ",{rank}]" + STREAM + " ");
        } else if (given.contains("rank")) {
            request.add("--tag-format", "[{rank}]" + STREAM + " ");
        }
    }

    /** Returns the directive that starts so. */
    private static String directive(String start) {
        for (String directive : DIRECTIVES) {
            if (!start.isEmpty() && directive.startsWith(start)) {
                return directive;
            }
        }
        throw new Refusal("there is no directive '" + start + "'", "Use " + String.join(", ", DIRECTIVES) + ".");
    }
}
