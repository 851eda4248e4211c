package dev.muster.dialect.ompi;

import dev.muster.core.Refusal;
import dev.muster.dialect.Request;
import dev.muster.dialect.Use;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which use counts of an option that is given twice, as when a wrapper puts its defaults first. */
final class OmpiRepeats {
    private static final List<String> POLICIES = List.of("--map-by", "--rank-by", "--bind-to");

    private OmpiRepeats() {}

    /** Version 4 takes the last. Version 5 takes the first count, and refuses a second policy as Muster does. */
    static void complete(Request request) {
        // The options beside a file of programs are not repeated by its lines.
        if (!request.uses("--app").isEmpty()) {
            return;
        }
        boolean version5 = OmpiDialect.isVersion5(request);
        List<Use> counts = request.uses("-n");
        keepLast(version5 ? counts.reversed() : counts, request);
        for (String option : POLICIES) {
            List<Use> uses = new ArrayList<>(request.uses(option));
            if (!version5) {
                // These forms of Muster's add to another use.
                uses.removeIf(use -> use.text().startsWith(":") || use.text().contains("max-ranks="));
                keepLast(uses, request);
            } else if (!uses.isEmpty() && uses.getFirst().program() > 0) {
                throw new Refusal(
                        option + " " + uses.getFirst().text() + " is given for a later program only",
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
