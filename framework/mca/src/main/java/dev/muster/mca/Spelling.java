package dev.muster.mca;

import java.util.Collection;
import java.util.Optional;

/** Finds what the user probably meant to type. */
public final class Spelling {
    private static final int SHORT_WORD = 5;

    private Spelling() {}

    /** Returns the nearest choice that is within a slip or two of the word. */
    public static Optional<String> nearest(String word, Collection<String> choices) {
        String best = null;
        int bestDistance = word.length() <= SHORT_WORD ? 2 : 3;
        for (String choice : choices) {
            int distance =
                    Math.abs(word.length() - choice.length()) < bestDistance ? distance(word, choice) : bestDistance;
            if (distance < bestDistance) {
                best = choice;
                bestDistance = distance;
            }
        }
        return Optional.ofNullable(best);
    }

    /** Returns "Did you mean x? ", or nothing. */
    public static String suggestion(String word, Collection<String> choices) {
        return nearest(word, choices)
                .map(choice -> "Did you mean " + choice + "? ")
                .orElse("");
    }

    /** Counts insertions, deletions, substitutions, and swaps of neighbours. */
    private static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int substitution = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(substitution, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
