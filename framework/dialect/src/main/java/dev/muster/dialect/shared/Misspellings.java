package dev.muster.dialect.shared;

import dev.muster.core.Refusal;
import dev.muster.dialect.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses a variable or parameter whose name is a slip or two from one that has a rule. */
final class Misspellings {
    /** The start of a name tells whose it is, so no slip is looked for there: pml is the library's, and plm the launcher's. */
    private static final Pattern OWNER = Pattern.compile("[A-Z]+_MCA_[^_]*_?|([A-Z]_)?[A-Z]+_(CVAR_|PARAM_)?(CH\\d_)?");

    private Misspellings() {}

    /** Takes a name that has no rule of its own in these dialects. */
    static void refuse(String variable, Source source, List<Vocabulary> dialects, MusterOptions muster) {
        String owner = ownerOf(variable);
        for (Vocabulary dialect : owner.isEmpty() ? List.<Vocabulary>of() : dialects) {
            boolean isRefusedAnyway = dialect.variable(variable).isPresent();
            List<String> endings = new ArrayList<>();
            for (String name : dialect.variableNames()) {
                if (name.startsWith(owner)
                        && ownerOf(name).equals(owner)
                        && (isRefusedAnyway
                                || dialect.variable(name).orElseThrow().treatment() != Rule.Treatment.ACCEPTED)) {
                    endings.add(name.substring(owner.length()));
                }
            }
            Optional<String> ending = muster.nearest(variable.substring(owner.length()), endings);
            if (ending.isPresent()) {
                String start = source.text().contains(variable) ? owner : owner.replaceFirst("^[A-Z]+_MCA_", "");
                throw source.blame(new Refusal(
                        "there is no such setting",
                        "Did you mean " + start + ending.get() + "? 'muster info dialect " + dialect.name()
                                + "' lists the settings."));
            }
        }
    }

    private static String ownerOf(String variable) {
        Matcher start = OWNER.matcher(variable);
        return start.lookingAt() ? start.group() : "";
    }
}
