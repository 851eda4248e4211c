package dev.muster.iof;

import dev.muster.core.Refusal;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The patterns that the user gave for a job's tags and output files, and the job's number in a batch. */
public final class OutputLayout {
    /** No pattern at all. */
    public static final OutputLayout PLAIN = new OutputLayout();

    // These are set only in a copy that is not returned yet.
    private @Nullable RankPattern tag;
    private @Nullable RankPattern copyTag;
    private @Nullable RankPattern outputFile;
    private @Nullable RankPattern errorFile;
    private @Nullable OutputRoutes routes;
    private boolean copied;
    private OptionalLong batchLine = OptionalLong.empty();

    private OutputLayout() {}

    private OutputLayout copy() {
        OutputLayout copy = new OutputLayout();
        copy.tag = tag;
        copy.copyTag = copyTag;
        copy.outputFile = outputFile;
        copy.errorFile = errorFile;
        copy.routes = routes;
        copy.copied = copied;
        copy.batchLine = batchLine;
        return copy;
    }

    public OutputLayout withTag(RankPattern pattern) {
        OutputLayout changed = copy();
        changed.tag = pattern;
        return changed;
    }

    public OutputLayout withCopyTag(RankPattern pattern) {
        OutputLayout changed = copy();
        changed.copyTag = pattern;
        return changed;
    }

    public OutputLayout withFile(Output.Channel channel, RankPattern pattern) {
        OutputLayout changed = copy();
        if (channel == Output.Channel.STDOUT) {
            changed.outputFile = pattern;
        } else {
            changed.errorFile = pattern;
        }
        return changed;
    }

    /** Takes the value of {@code --route-output}, or refuses. The files must have been named before. */
    public OutputLayout withRoutes(String list) {
        OutputRoutes given = OutputRoutes.parse(list);
        for (Output.Channel channel : Output.Channel.values()) {
            if (given.needsFile(channel) && file(channel).isEmpty()) {
                throw new Refusal(
                        "--route-output sends a stream to a file that has no name",
                        "Add " + (channel == Output.Channel.STDOUT ? "--stdout-file" : "--stderr-file") + " PATTERN.");
            }
        }
        OutputLayout changed = copy();
        changed.routes = given;
        return changed;
    }

    /** Returns this layout with the console showing what goes to files, too. */
    public OutputLayout withCopy() {
        OutputLayout changed = copy();
        changed.copied = true;
        return changed;
    }

    public OutputLayout withBatchLine(long line) {
        OutputLayout changed = copy();
        changed.batchLine = OptionalLong.of(line);
        return changed;
    }

    /** The value of {@code --copy-tag}, which the console puts before the lines that also go to a file. */
    Optional<RankPattern> copyTag() {
        return Optional.ofNullable(copyTag);
    }

    /** Whether {@code --route-output} is given. */
    public boolean hasRoutes() {
        return routes != null;
    }

    Optional<OutputRoutes> routes() {
        return Optional.ofNullable(routes);
    }

    /** Whether a pattern has the field <code>{epoch}</code>. */
    public boolean tellsEpochsApart() {
        return hasEpoch(tag) || hasEpoch(copyTag) || hasEpoch(outputFile) || hasEpoch(errorFile);
    }

    private static boolean hasEpoch(@Nullable RankPattern pattern) {
        return pattern != null && pattern.tellsEpochsApart();
    }

    /** The job's line in the file of a batch or sweep. The jobs that it spawns have the same. */
    public OptionalLong batchLine() {
        return batchLine;
    }

    /** The value of {@code --tag-format}, which takes the place of the rank in brackets. */
    public Optional<RankPattern> tag() {
        return Optional.ofNullable(tag);
    }

    /** The value of {@code --stdout-file} or {@code --stderr-file}. */
    public Optional<RankPattern> file(Output.Channel channel) {
        return Optional.ofNullable(channel == Output.Channel.STDOUT ? outputFile : errorFile);
    }

    public boolean hasFiles() {
        return outputFile != null || errorFile != null;
    }

    public boolean isCopied() {
        return copied;
    }
}
