package dev.muster.dialect.hydra;

import dev.muster.dialect.Patterns;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.List;
import java.util.Map;

/** What the ranks run with, and what becomes of their streams and signals. */
final class HydraRanks {
    private static final String UNBUFFERED = "GFORTRAN_UNBUFFERED_PRECONNECTED";
    private static final Map<String, String> CODES =
            Map.of("%r", "{rank}", "%g", "{spawn}", "%p", "{node}", "%h", "{host}", "%t", "{seconds}");

    private HydraRanks() {}

    static List<Rule> rules() {
        return List.of(
                Rule.option("-genv").takes("NAME", "VALUE").orAssignment().means("--genv {NAME} {VALUE}"),
                Rule.option("-env").takes("NAME", "VALUE").orAssignment().means("--env {NAME} {VALUE}"),
                Rule.option("-genvlist").takes("NAMES").means("--genvlist {NAMES}"),
                Rule.option("-envlist").takes("NAMES").means("--envlist {NAMES}"),
                Rule.option("-genvall").means("--genvlist *"),
                Rule.option("-envall").means("--envlist *"),
                Rule.option("-genvnone").means("--genvlist ^*"),
                Rule.option("-envnone").means("--envlist ^*"),
                Rule.variable("HYDRA_ENV").takes("all|none").honoured("--genvlist", HydraRanks::send),
                Rule.option("-wdir").takes("FOLDER").means("--wdir {FOLDER}"),
                Rule.option("-prepend-rank", "-l").means("--tag-output"),
                patterned("--tag-format", "-prepend-pattern"),
                patterned("--stdout-file", "-outfile-pattern", "-outfile"),
                patterned("--stderr-file", "-errfile-pattern", "-errfile"),
                Rule.option("-output-from")
                        .takes("RANK")
                        .refused("Add --tag-output, and pick that rank's lines with grep."),
                Rule.option("-print-all-exitcodes").means("--report-exits"));
    }

    private static Rule patterned(String option, String... spellings) {
        return Rule.option(spellings)
                .takes("PATTERN")
                .honoured(
                        option + " PATTERN",
                        (use, request) -> request.add(
                                option,
                                List.of(Patterns.fromPercentCodes(use.values().getFirst(), CODES))));
    }

    private static void send(Use use, Request request) {
        request.add("--genvlist", use.text().equals("all") ? "*" : "^*");
    }

    static void complete(Request request) {
        request.add("--rank-env", "MPI_LOCALRANKID={local_rank}");
        request.add("--rank-env", "MPI_LOCALNRANKS={local_size}");
        if (request.environment().bytes(UNBUFFERED) == null) {
            request.add("--genv", UNBUFFERED, "y");
        }
        request.add("--forward-signals", "INT,TERM,USR1,ALRM");
    }
}
