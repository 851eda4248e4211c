package dev.muster.cli.run;

import dev.muster.cli.options.JobOptions;
import dev.muster.cli.options.PlacementOption;
import dev.muster.cli.options.PlacementOptions;
import dev.muster.cli.options.Syntax;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.text.FileNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** The options on the command line of a batch. Each job gets those that its own line does not replace. */
final class BatchDefaults {
    private static final Set<String> ADDING_UP =
            Set.of("x", "genv", "env", "rank-env", "unset-env", "mca", "gmca", "tune", "preload-files");

    private final Syntax syntax;
    private final List<Option> options;

    BatchDefaults(Syntax syntax, List<Option> options) {
        this.syntax = syntax;
        this.options = options;
    }

    List<Bytes> applyTo(List<Bytes> words) {
        if (options.isEmpty()) {
            return words;
        }
        List<CommandLine> own;
        try {
            own = List.of(syntax.parse(words).line());
        } catch (Refusal e) {
            // The line has an option that only the DVM's dialects know, or one that the DVM will refuse.
            own = List.of();
        }
        List<Bytes> all = new ArrayList<>();
        for (Option option : options) {
            if (ADDING_UP.contains(option.getKey()) || !Syntax.has(own, rivalsOf(option.getKey()))) {
                all.add(Bytes.utf8(Syntax.dashed(option)));
                boolean bytes = JobOptions.BYTE_VALUED.contains(option.getKey());
                for (String value : option.getValuesList()) {
                    all.add(bytes ? Bytes.latin1(value) : Bytes.wrap(FileNames.encode(value)));
                }
            }
        }
        all.addAll(words);
        return all;
    }

    private static String[] rivalsOf(String key) {
        List<List<PlacementOption>> kinds = new ArrayList<>(PlacementOptions.KINDS);
        for (PlacementOption option : PlacementOption.values()) {
            kinds.add(List.of(option));
        }
        for (List<PlacementOption> kind : kinds) {
            List<String> names = new ArrayList<>();
            kind.forEach(option -> names.addAll(option.spellings()));
            if (names.contains(key)) {
                return names.toArray(new String[0]);
            }
        }
        return key.equals("wd") || key.equals("wdir") ? new String[] {"wd", "wdir"} : new String[] {key};
    }
}
