package dev.muster.rmcast.shared;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.rmcast.Rmcast;
import java.util.ArrayList;
import java.util.List;

/** Which channel is a program's input, and which its output. */
public final class Chaining {
    public static final int MAX_CHANNEL = 65_535;

    /** Clear of the small numbers that users pick for channels of their own. */
    private static final int FIRST_LINK = 1000;

    private static final String AUTO = "auto";
    private static final String FORM =
            "auto, a channel from 0 to " + MAX_CHANNEL + ", or one for each program with commas between them";

    public static final Parameter<List<Integer>> INPUT = Parameter.of(
            "rmcast_base_input",
            AUTO,
            FORM,
            "The input channel; auto is " + FIRST_LINK + " plus the program's number",
            Chaining::parse);
    public static final Parameter<List<Integer>> OUTPUT = Parameter.of(
            "rmcast_base_output",
            AUTO,
            FORM,
            "The output channel; auto is " + (FIRST_LINK + 1) + " plus the program's number",
            Chaining::parse);

    /** Those of the framework itself. */
    public static final List<Parameter<?>> PARAMETERS = List.of(INPUT, OUTPUT, Rmcast.QUEUE);

    private Chaining() {}

    public static int input(Node node, int program) {
        return pick(node, INPUT, program, FIRST_LINK + program);
    }

    public static int output(Node node, int program) {
        return pick(node, OUTPUT, program, FIRST_LINK + program + 1);
    }

    private static int pick(Node node, Parameter<List<Integer>> parameter, int program, int automatic) {
        List<Integer> given = node.get(parameter);
        if (given.size() <= 1) {
            return given.isEmpty() ? automatic : given.getFirst();
        }
        if (program >= given.size()) {
            throw new Refusal(
                    parameter.name() + " is " + given + ", which has no channel for program " + program,
                    "It must be " + FORM + ".");
        }
        return given.get(program);
    }

    private static List<Integer> parse(String text) {
        List<Integer> channels = new ArrayList<>();
        if (!text.strip().equalsIgnoreCase(AUTO)) {
            for (String entry : text.split(",", -1)) {
                int channel = Integer.parseInt(entry.strip());
                if (channel < 0 || channel > MAX_CHANNEL) {
                    throw new IllegalArgumentException(entry);
                }
                channels.add(channel);
            }
        }
        return channels;
    }
}
