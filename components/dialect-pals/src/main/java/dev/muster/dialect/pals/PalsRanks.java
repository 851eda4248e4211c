package dev.muster.dialect.pals;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dialect.Patterns;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the ranks run with, and what becomes of their streams and signals. */
final class PalsRanks {
    private static final String LABEL = "{host} {rank}: ";
    private static final String LINES =
            "Lines always arrive whole, and a rank writes line by line if the output is a terminal.";
    private static final String TRANSFER = "--preload-binary --wdir ''";
    private static final List<String> PASSED_LIMITS = List.of("CORE", "CPU", "FSIZE", "NOFILE", "STACK");

    private PalsRanks() {}

    static List<Rule> rules() {
        return List.of(
                Rule.option("--genv").takes("NAME", "VALUE").orAssignment().means("--genv {NAME} {VALUE}"),
                Rule.option("--env").takes("NAME", "VALUE").orAssignment().means("--env {NAME} {VALUE}"),
                Rule.option("--genvall").means("--genvlist *"),
                Rule.option("--envall").means("--envlist *"),
                Rule.option("--genvnone").means("--genvlist ^*"),
                Rule.option("--envnone").means("--envlist ^*"),
                Rule.option("--genvlist").takes("NAMES").means("--genvlist {NAMES}"),
                Rule.option("--envlist").takes("NAMES").means("--envlist {NAMES}"),
                Rule.variable("PALS_ENVLIST").takes("NAMES").means("--genvlist {NAMES}"),
                Rule.variable("PALS_ENVALL").takes("0").honoured("--genvlist '^*'", PalsRanks::sendAll),
                Rule.option("--wdir").takes("FOLDER").means("--wdir {FOLDER}"),
                Rule.variable("PALS_WDIR").takes("FOLDER").means("--wdir {FOLDER}"),
                Rule.option("--path").takes("FOLDERS").means("--genv PATH {FOLDERS}"),
                Rule.variable("PALS_PATH").takes("FOLDERS").means("--genv PATH {FOLDERS}"),
                Rule.option("--umask").takes("MODE").means("--umask {MODE}"),
                Rule.variable("PALS_UMASK").takes("MODE").means("--umask {MODE}"),
                Rule.option("--rlimits")
                        .takes("LIMITS")
                        .honoured("Ranks always get your CORE, FSIZE, NOFILE and STACK.", PalsRanks::checkLimits),
                Rule.variable("PALS_RLIMITS")
                        .takes("LIMITS")
                        .honoured("Ranks always get your CORE, FSIZE, NOFILE and STACK.", PalsRanks::checkLimits),
                Rule.option("--transfer", "--no-transfer")
                        .honoured(TRANSFER + ", or nothing", PalsRanks::switchTransfer),
                Rule.variable("PALS_TRANSFER").asSwitch().honoured(TRANSFER, PalsRanks::transfer),
                Rule.option("-l", "--label", "--no-label")
                        .honoured("--tag-format '" + LABEL + "', or nothing", PalsRanks::switchLabel),
                Rule.variable("PALS_LABEL")
                        .asSwitch()
                        .honoured("--tag-format '" + LABEL + "'", (_, request) -> request.add("--tag-format", LABEL)),
                Rule.option("-o", "-e")
                        .takes("PATTERN")
                        .honoured("--stdout-file or --stderr-file PATTERN, with {rank} for %r", PalsRanks::toFiles),
                Rule.option("--line-buffer", "--no-line-buffer").accepted(LINES),
                Rule.variable("PALS_LINE_BUFFER").accepted(LINES));
    }

    private static void toFiles(Use use, Request request) {
        if (use.text().replace("%r", "").contains("%")) {
            throw new Refusal(
                    "Muster knows only the code %r of PALS",
                    "Give --stdout-file or --stderr-file a pattern with {host} or {node}.");
        }
        request.add(
                use.name().equals("-o") ? "--stdout-file" : "--stderr-file",
                List.of(Patterns.fromPercentCodes(use.values().getFirst(), Map.of("%r", "{rank}"))));
    }

    private static void sendAll(Use use, Request request) {
        if (!use.isOn() && request.variable("PALS_ENVLIST").isEmpty()) {
            request.add("--genvlist", "^*");
        }
    }

    private static void checkLimits(Use use, Request request) {
        for (String limit : use.text().toUpperCase(Locale.ROOT).split(",", -1)) {
            if (!PASSED_LIMITS.contains(limit)) {
                throw new Refusal(
                        "ranks get a fixed set of your limits, and '" + limit + "' asks for another",
                        "Name some of " + String.join(", ", PASSED_LIMITS)
                                + ", and set others with ulimit in a script that starts the program.");
            }
        }
    }

    private static void switchTransfer(Use use, Request request) {
        request.assign("PALS_TRANSFER", Bytes.utf8(use.name().equals("--transfer") ? "1" : "0"));
    }

    private static void switchLabel(Use use, Request request) {
        request.assign("PALS_LABEL", Bytes.utf8(use.name().equals("--no-label") ? "0" : "1"));
    }

    /** PALS sends the programs, and still starts them in the caller's folder, which an empty name stands for. */
    private static void transfer(Use use, Request request) {
        request.add("--preload-binary");
        for (int program = 0; program < request.programCount(); program++) {
            if (!request.program(program).has("--wdir")
                    && (program > 0 || request.variable("PALS_WDIR").isEmpty())) {
                request.program(program).add("--wdir", "");
            }
        }
    }

    static void complete(Request request) {
        // PALS starts ranks from an empty environment on every host. The program is looked for on PATH.
        for (int program = 0; program < request.programCount(); program++) {
            Request own = request.program(program);
            List<String> lists = own.values(own.has("--envlist") ? "--envlist" : "--genvlist");
            if (!lists.isEmpty() && !lists.contains("*")) {
                own.add("--unset-env", ("^PATH," + String.join(",", lists)).replace(",^*", ""));
            }
        }
        for (String variable : List.of(
                "PALS_APID={id}",
                "PALS_RANKID={rank}",
                "PALS_NODEID={node}",
                "PALS_LOCAL_RANKID={local_rank}",
                "PALS_LOCAL_SIZE={local_size}",
                "PMI_LOCAL_RANK={local_rank}",
                "PMI_LOCAL_SIZE={local_size}")) {
            request.add("--rank-env", variable);
        }
        request.add("--forward-signals", "HUP,INT,TERM,USR1,USR2,ABRT");
    }
}
