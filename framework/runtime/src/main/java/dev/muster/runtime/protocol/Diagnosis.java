package dev.muster.runtime.protocol;

import dev.muster.core.text.ProblemAndRemedy;
import java.util.ArrayList;
import java.util.List;

/**
 * Why a daemon did not start or was lost.
 *
 * @param remedy empty if no better one is known than the usual
 */
public record Diagnosis(String detail, String remedy) {
    /** How a daemon's own refusal looks among the last lines of its command. */
    private static final String OWN_WORDS = "  muster: ";

    /** From a reason that has any remedy on its second line. */
    public static Diagnosis ofReason(String reason) {
        ProblemAndRemedy why = ProblemAndRemedy.of(reason);
        return new Diagnosis(why.problem(), why.remedy());
    }

    /** From how a command ended. If the daemon refused, its problem comes first and its remedy is the remedy. */
    public static Diagnosis ofCommand(String how) {
        List<String> own = new ArrayList<>();
        List<String> others = new ArrayList<>();
        for (String line : how.split("\n", -1)) {
            if (line.startsWith(OWN_WORDS)) {
                own.add(line.substring(OWN_WORDS.length()));
            } else {
                others.add(line);
            }
        }
        String remedy = own.size() > 1 ? own.removeLast() : "";
        own.addAll(others);
        return new Diagnosis(String.join("\n", own), remedy);
    }

    /** The same for a daemon that did not start. If the host lacks Muster, it adds the two ways round that. */
    public String remedyForStart(String usual) {
        boolean missing =
                detail.matches("(?s).*/bin/muster.*\n.*(status 127|/bin/muster[^\n]*(?i:not found|no such file)).*");
        if (!missing || !remedy.isEmpty()) {
            return remedyOr(usual);
        }
        // The whole command was taken for the name of a program.
        if (detail.matches("(?s).*\n[^\n]*/bin/muster daemon [^\n]*(?i:not found|no such file).*")) {
            return "The agent runs no shell. Put {host} into plm_ssh_agent, and it gets the command word by word.";
        }
        return usual + " Or give --prefix the folder there that holds bin/muster, or send Muster with --preload-muster"
                + " (under Slurm, with --mca plm ssh too).";
    }

    public String remedyOr(String usual) {
        return remedy.isEmpty() ? usual : remedy;
    }
}
