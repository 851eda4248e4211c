package dev.muster.itests.bench;

import java.util.List;

/** Reads the command line for itests/benchmark before there is a cluster, and prints what that script must provide. */
public final class Plan {
    private Plan() {}

    /** Prints the help, or a line each: the number of nodes, whether peers run, and any other installation. */
    public static void main(String[] arguments) {
        if (List.of(arguments).contains("--help")) {
            System.out.println(Options.help());
            return;
        }
        try {
            Options options = Options.parse(arguments);
            System.out.println(
                    options.works().stream().mapToInt(work -> work.nodes).max().orElseThrow());
            System.out.println(options.works().stream().anyMatch(work -> work.hasPeers));
            options.home().ifPresent(System.out::println);
        } catch (IllegalArgumentException e) {
            System.err.println("benchmark: " + e.getMessage());
            System.exit(2);
        }
    }
}
