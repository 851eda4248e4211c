package dev.muster.dialect.shared;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.text.ProblemAndRemedy;
import dev.muster.dialect.ShellWords;
import java.util.List;

/**
 * An option, variable, line of a file or default that has counted.
 *
 * @param text what a user would call it
 * @param place the file and line that it stands in, or empty
 * @param speaksForItself whether it is an option of Muster's, whose refusals name it already
 */
record Source(String text, String place, Strength strength, boolean speaksForItself) {
    String describe() {
        return place.isEmpty() || text.isEmpty() ? place + text : text + " (" + place + ")";
    }

    /** Whether it is that option, but for the number of its dashes. */
    boolean isWrittenAs(List<Bytes> option) {
        return Vocabulary.withoutDashes(text).equals(Vocabulary.withoutDashes(ShellWords.join(option)));
    }

    /** Returns the refusal with this source named before it. */
    Refusal blame(Refusal refusal) {
        String prefix = (place.isEmpty() ? "" : place + ": ") + (speaksForItself || text.isEmpty() ? "" : text + ": ");
        ProblemAndRemedy why = ProblemAndRemedy.of(refusal.getMessage());
        if (why.problem().contains(prefix)) {
            return refusal;
        }
        Refusal named = new Refusal(prefix + why.problem(), why.remedy());
        // The first frame tells whether a plug-in has made it.
        named.setStackTrace(refusal.getStackTrace());
        return named;
    }
}
