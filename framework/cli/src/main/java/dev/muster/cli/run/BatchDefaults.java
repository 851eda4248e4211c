package dev.muster.cli.run;

import dev.muster.cli.options.OptionKinds;
import dev.muster.core.Bytes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** The options on the command line of a batch. Each job gets those that its own line does not replace, as they were typed. */
final class BatchDefaults {
    private static final Set<String> ADDING_UP = Set.of(
            "-x",
            "--genv",
            "--env",
            "--rank-env",
            "--unset-env",
            "--mca",
            "--tune",
            "--preload-files",
            "--stall-file",
            "--snapshot-files");

    /** A line replaces the option if it has all of its kinds. One without any is never replaced. */
    private record Shared(List<Bytes> words, Set<String> kinds) {}

    private final List<Shared> shared = new ArrayList<>();
    private final Function<List<Bytes>, List<List<Bytes>>> meaning;

    /**
     * Takes the words of each option.
     *
     * @param meaning returns Muster's options for those that start a list of words, each as its name and values
     */
    BatchDefaults(List<List<Bytes>> options, Function<List<Bytes>, List<List<Bytes>>> meaning) {
        this.meaning = meaning;
        for (List<Bytes> words : options) {
            List<List<Bytes>> own = meaning.apply(words);
            boolean addsUp = own.stream()
                    .anyMatch(option -> ADDING_UP.contains(
                            OptionKinds.usualName(option.getFirst().toString())));
            shared.add(new Shared(words, addsUp ? Set.of() : kindsOf(own)));
        }
    }

    List<Bytes> applyTo(List<Bytes> words) {
        boolean anyMayGo = shared.stream().anyMatch(option -> !option.kinds.isEmpty());
        Set<String> own = anyMayGo ? kindsOf(meaning.apply(words)) : Set.of();
        List<Bytes> all = new ArrayList<>();
        for (Shared option : shared) {
            if (option.kinds.isEmpty() || !own.containsAll(option.kinds)) {
                all.addAll(option.words);
            }
        }
        all.addAll(words);
        return all;
    }

    private static Set<String> kindsOf(List<List<Bytes>> options) {
        Set<String> kinds = new HashSet<>();
        for (List<Bytes> option : options) {
            kinds.add(OptionKinds.kind(option.getFirst().toString(), option.subList(1, option.size())));
        }
        return kinds;
    }
}
