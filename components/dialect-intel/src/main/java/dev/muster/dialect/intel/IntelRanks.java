package dev.muster.dialect.intel;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dialect.Patterns;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What the ranks run with, and what becomes of their streams and signals. */
final class IntelRanks {
    private static final String UNBUFFERED = "GFORTRAN_UNBUFFERED_PRECONNECTED";
    private static final String TIME = "{time:uuuu-MM-dd HH:mm:ss}";
    private static final Map<String, String> CODES =
            Map.of("%r", "{rank}", "%g", "{spawn}", "%p", "{node}", "%h", "{host}", "%t", TIME);

    private IntelRanks() {}

    static List<Rule> rules() {
        return List.of(
                Rule.option("-genv").takes("NAME", "VALUE").orAssignment().means("--genv {NAME} {VALUE}"),
                Rule.option("-genvlist").takes("NAMES").means("--genvlist {NAMES}"),
                Rule.option("-genvexcl").takes("NAMES").means("--genvlist ^{NAMES}"),
                Rule.option("-genvall").means("--genvlist *"),
                Rule.option("-genvnone").means("--genvlist ^*"),
                Rule.option("-env").takes("NAME", "VALUE").orAssignment().means("--env {NAME} {VALUE}"),
                Rule.option("-envlist").takes("NAMES").means("--envlist {NAMES}"),
                Rule.option("-envexcl").takes("NAMES").means("--unset-env {NAMES}"),
                Rule.option("-envall").means("--envlist *"),
                Rule.option("-envnone").means("--envlist ^*"),
                Rule.variable("I_MPI_HYDRA_ENV").takes("all|none").honoured("--genvlist", IntelRanks::send),
                Rule.option("-wdir")
                        .takes("FOLDER")
                        .honouredLater("--wdir FOLDER, for this program and the later ones that name no other host"),
                Rule.option("-gwdir").takes("FOLDER").honoured("--wdir FOLDER, for every program", IntelRanks::startIn),
                Rule.option("-path", "-gpath").takes("FOLDER").honoured("FOLDER/PROGRAM", IntelRanks::findIn),
                Rule.option("-umask").takes("MODE").means("--umask {MODE}"),
                Rule.option("-s").takes("RANKS").means("--stdin {RANKS}"),
                Rule.option("-prepend-rank", "-l").means("--tag-output"),
                Rule.option("-prepend-timestamp")
                        .honoured(
                                "--tag-format '" + TIME + " : '",
                                (_, request) -> request.add("--tag-format", TIME + " : ")),
                Rule.option("-prepend-pattern")
                        .takes("PATTERN")
                        .honoured("--tag-format PATTERN", IntelRanks::addPattern),
                Rule.option("-outfile-pattern", "-outfile")
                        .takes("PATTERN")
                        .honoured("--stdout-file PATTERN", IntelRanks::addPattern),
                Rule.option("-errfile-pattern", "-errfile")
                        .takes("PATTERN")
                        .honoured("--stderr-file PATTERN", IntelRanks::addPattern),
                Rule.option("-ordered-output").accepted("Lines always arrive whole."),
                Rule.option("-print-all-exitcodes").means("--report-exits"),
                Rule.variable("I_MPI_JOB_SIGNAL_PROPAGATION")
                        .takes("1")
                        .honoured("--forward-signals INT,TERM,USR1,ALRM", IntelRanks::forward),
                Rule.variable("I_MPI_JOB_ABORT_SIGNAL")
                        .takes("NUMBER")
                        .honoured("--grace 0 for 9, and nothing for 15", IntelRanks::endWith));
    }

    private static void send(Use use, Request request) {
        request.add("--genvlist", use.text().equals("all") ? "*" : "^*");
    }

    private static void addPattern(Use use, Request request) {
        String option = use.name().startsWith("-out")
                ? "--stdout-file"
                : use.name().startsWith("-err") ? "--stderr-file" : "--tag-format";
        request.add(option, List.of(Patterns.fromPercentCodes(use.values().getFirst(), CODES)));
    }

    private static void startIn(Use use, Request request) {
        for (int program = 0; program < request.programCount(); program++) {
            if (!request.program(program).has("--wdir")) {
                request.program(program).add("--wdir", use.values());
            }
        }
    }

    private static void findIn(Use use, Request request) {
        boolean found = false;
        for (int program = 0; program < request.programCount(); program++) {
            List<Bytes> command = new ArrayList<>(request.program(program).command());
            if (!command.isEmpty() && (program == use.program() || use.name().equals("-gpath"))) {
                found = true;
                if (command.getFirst().indexOf('/', 0) != 0) {
                    command.set(0, Bytes.join(List.of(use.values().getFirst(), Bytes.utf8("/"), command.getFirst())));
                    request.program(program).setCommand(command);
                }
            }
        }
        if (!found) {
            throw new Refusal("no program stands on its line", "Name each program with its folder.");
        }
    }

    private static void forward(Use use, Request request) {
        request.add("--forward-signals", use.isOn() ? "INT,TERM,USR1,ALRM" : "USR1");
    }

    private static void endWith(Use use, Request request) {
        if (use.text().equals("9")) {
            request.add("--grace", "0");
        } else if (!use.text().equals("15")) {
            throw new Refusal(
                    "Muster ends ranks with SIGTERM and then SIGKILL",
                    "Give 15 or 9, and set the time between them with --grace.");
        }
    }

    static void complete(Request request) {
        for (Use use : request.uses("-wdir")) {
            for (int program = use.program(); program < request.programCount(); program++) {
                Request later = request.onBehalfOf(use).program(program);
                // The folder stays in force on the hosts that have started the earlier program.
                List<String> hosts = later.values("--host");
                if (hosts.isEmpty()
                        || hosts.equals(request.program(use.program()).values("--host"))) {
                    later.remove("--wdir");
                    later.add("--wdir", use.values());
                }
            }
        }
        request.add("--forward-signals", "INT,TERM,USR1");
        request.add("--rank-env", "MPI_LOCALRANKID={local_rank}");
        request.add("--rank-env", "MPI_LOCALNRANKS={local_size}");
        if (request.environment().bytes(UNBUFFERED) == null) {
            request.add("--genv", UNBUFFERED, "y");
        }
    }
}
