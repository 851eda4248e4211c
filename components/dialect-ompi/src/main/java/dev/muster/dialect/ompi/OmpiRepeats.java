package dev.muster.dialect.ompi;

import dev.muster.core.Refusal;
import dev.muster.dialect.Request;
import dev.muster.dialect.ShellWords;
import dev.muster.dialect.Use;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which use counts of an option that is given twice, as when a wrapper puts its defaults first. */
final class OmpiRepeats {
    private static final List<String> POLICIES = List.of("--map-by", "--rank-by", "--bind-to");

    private static final List<String> OF_ALL_PROGRAMS = List.of(
            "--map-by",
            "--rank-by",
            "--bind-to",
            "--byslot",
            "--bynode",
            "--bycore",
            "--bysocket",
            "--pernode",
            "--npernode",
            "--npersocket",
            "--ppr",
            "--bind-to-none",
            "--bind-to-core",
            "--bind-to-socket",
            "--cpus-per-proc",
            "--cpu-set",
            "--use-hwthread-cpus",
            "--nolocal");

    private OmpiRepeats() {}

    /** Version 4 takes the last. Version 5 takes the first count, and refuses a second policy as Muster does. */
    static void complete(Request request) {
        boolean version5 = OmpiDialect.isVersion5(request);
        if (version5) {
            refuseForLaterProgramOnly(request);
        }
        // The options beside a file of programs are not repeated by its lines.
        if (!request.uses("--app").isEmpty()) {
            return;
        }
        List<Use> counts = request.uses("-n");
        keepLast(version5 ? counts.reversed() : counts, request);
        for (String option : version5 ? List.<String>of() : POLICIES) {
            List<Use> uses = new ArrayList<>(request.uses(option));
            // These forms of Muster's add to another use.
            uses.removeIf(use -> use.text().startsWith(":") || use.text().contains("max-ranks="));
            keepLast(uses, request);
        }
    }

    /** In version 5 such an option belongs to its program, and in Muster it would move the earlier ones too. */
    private static void refuseForLaterProgramOnly(Request request) {
        for (String option : OF_ALL_PROGRAMS) {
            List<Use> uses = request.uses(option);
            if (!uses.isEmpty() && uses.stream().allMatch(use -> use.program() > 0)) {
                Use first = uses.getFirst();
                throw new Refusal(
                        (first.name() + " " + ShellWords.join(first.values())).strip()
                                + " is given for a later program only",
                        "Muster places and binds all programs of a job alike. Give it before the first, or use a --rankfile.");
            }
        }
    }

    private static void keepLast(List<Use> uses, Request request) {
        Map<Integer, String> last = new HashMap<>();
        for (Use use : uses) {
            last.put(use.program(), use.text());
        }
        for (Use use : uses) {
            if (!use.text().equals(last.get(use.program()))) {
                request.withdraw(use);
            }
        }
    }
}
