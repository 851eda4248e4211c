package dev.muster.iof;

import dev.muster.core.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The value of {@code --route-output}: where each stream goes, for all ranks or by local rank. */
final class OutputRoutes {
    /** Where a stream goes. */
    enum Route {
        CONSOLE,
        FILE,
        BOTH,
        NONE;

        boolean reachesConsole() {
            return this == CONSOLE || this == BOTH;
        }

        boolean reachesFile() {
            return this == FILE || this == BOTH;
        }
    }

    private static final int EVERY_RANK = -1;

    private record Item(int localRank, Output.Channel channel, Route route) {}

    private final List<Item> items = new ArrayList<>();

    private OutputRoutes() {}

    /** Reads a list such as {@code stdout=file,0:stdout=both}, or refuses. */
    static OutputRoutes parse(String text) {
        OutputRoutes routes = new OutputRoutes();
        for (String item : text.split(",", -1)) {
            if (!item.matches("([0-9]{1,7}:)?std(out|err)=(console|file|both|none)")) {
                throw new Refusal(
                        "--route-output cannot have '" + item + "'",
                        "Write [LOCAL_RANK:]STREAM=PLACE, with stdout or stderr, and console, file, both or none.");
            }
            List<String> words = List.of(item.toUpperCase(Locale.ROOT).split("[:=]", -1));
            routes.items.add(new Item(
                    words.size() == 3 ? Integer.parseInt(words.getFirst()) : EVERY_RANK,
                    Output.Channel.valueOf(words.get(words.size() - 2)),
                    Route.valueOf(words.getLast())));
        }
        return routes;
    }

    /** Whether the stream of any rank is sent to a file. */
    boolean needsFile(Output.Channel channel) {
        return items.stream().anyMatch(item -> item.channel == channel && item.route.reachesFile());
    }

    /** The last item that fits counts. */
    Optional<Route> of(int localRank, Output.Channel channel) {
        for (Item item : items.reversed()) {
            if (item.channel == channel && (item.localRank == EVERY_RANK || item.localRank == localRank)) {
                return Optional.of(item.route);
            }
        }
        return Optional.empty();
    }
}
