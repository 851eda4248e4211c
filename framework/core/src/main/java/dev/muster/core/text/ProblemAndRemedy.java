package dev.muster.core.text;

/** The two parts of a message such as a refusal's: the problem on its first line, and the remedy below. */
public final class ProblemAndRemedy {
    private final String problem;
    private final String remedy;

    private ProblemAndRemedy(String problem, String remedy) {
        this.problem = problem;
        this.remedy = remedy;
    }

    /** Splits a message. One of a single line has an empty remedy. */
    public static ProblemAndRemedy of(String message) {
        String[] parts = message.split("\n", 2);
        return new ProblemAndRemedy(parts[0], parts.length > 1 ? parts[1] : "");
    }

    public String problem() {
        return problem;
    }

    public String remedy() {
        return remedy;
    }
}
