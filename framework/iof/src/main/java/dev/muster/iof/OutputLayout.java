package dev.muster.iof;

import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The patterns that the user gave for a job's tags and output files, and the job's number in a batch. */
public final class OutputLayout {
    /** No pattern at all. */
    public static final OutputLayout PLAIN = new OutputLayout(null, null, null, false, OptionalLong.empty());

    private final @Nullable RankPattern tag;
    private final @Nullable RankPattern outputFile;
    private final @Nullable RankPattern errorFile;
    private final boolean copied;
    private final OptionalLong batchLine;

    private OutputLayout(
            @Nullable RankPattern tag,
            @Nullable RankPattern outputFile,
            @Nullable RankPattern errorFile,
            boolean copied,
            OptionalLong batchLine) {
        this.tag = tag;
        this.outputFile = outputFile;
        this.errorFile = errorFile;
        this.copied = copied;
        this.batchLine = batchLine;
    }

    public OutputLayout withTag(RankPattern pattern) {
        return new OutputLayout(pattern, outputFile, errorFile, copied, batchLine);
    }

    public OutputLayout withFile(Output.Channel channel, RankPattern pattern) {
        return channel == Output.Channel.STDOUT
                ? new OutputLayout(tag, pattern, errorFile, copied, batchLine)
                : new OutputLayout(tag, outputFile, pattern, copied, batchLine);
    }

    /** Returns this layout with the console showing what goes to files, too. */
    public OutputLayout withCopy() {
        return new OutputLayout(tag, outputFile, errorFile, true, batchLine);
    }

    public OutputLayout withBatchLine(long line) {
        return new OutputLayout(tag, outputFile, errorFile, copied, OptionalLong.of(line));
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
