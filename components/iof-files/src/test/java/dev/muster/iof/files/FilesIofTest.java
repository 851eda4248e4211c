package dev.muster.iof.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import dev.muster.iof.Iof;
import dev.muster.iof.Output;
import dev.muster.iof.OutputLayout;
import dev.muster.iof.OutputRequest;
import dev.muster.iof.RankPattern;
import dev.muster.iof.Sink;
import dev.muster.posix.Descriptors;
import dev.muster.services.UserFiles;
import dev.muster.testkit.IofContract;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilesIofTest extends IofContract {

    private int job = 1;
    private OutputLayout layout = OutputLayout.PLAIN;
    private int size = 2;

    @TempDir
    Path folder;

    @Override
    protected Iof component() {
        return new FilesIof();
    }

    @Override
    protected OutputRequest request(boolean tagged) {
        Namespace namespace = new Namespace("job", List.of("head"), TaskMap.of(new int[size]), List.of(size), size);
        Optional<Bytes> prefix = layout.hasFiles() ? Optional.empty() : Optional.of(Bytes.utf8(folder + "/a/b/out"));
        return new OutputRequest("job", job, namespace, tagged, false, prefix, false, layout);
    }

    @Override
    protected boolean keepsChannelsApart() {
        return false;
    }

    @Override
    protected Bytes delivered(Output.Channel channel) throws IOException {
        return Bytes.wrap(Files.readAllBytes(file("0"))).concat(Bytes.wrap(Files.readAllBytes(file("1"))));
    }

    private Path file(String rank) {
        return folder.resolve("a/b/out.1." + rank);
    }

    private boolean leadsIntoFolder(File link) {
        try {
            return link.toPath().toRealPath().startsWith(folder.toRealPath());
        } catch (IOException e) {
            return false; // The descriptor of the listing itself is gone.
        }
    }

    private List<Path> openFiles() {
        return Stream.of(new File("/proc/self/fd").listFiles())
                .filter(link -> leadsIntoFolder(link))
                .map(File::toPath)
                .toList();
    }

    @Test
    void manyRanksShareFewDescriptors() {
        size = 100;
        Sink sink = open(true);
        for (int turn = 0; turn < 2 * size; turn++) {
            write(sink, turn % size, Output.Channel.STDOUT, turn < size ? "left " : "right\n");
        }
        assertThat(openFiles()).hasSize(UserFiles.MAX_OPEN);
        complete(sink::close);
        assertThat(openFiles()).isEmpty();
        for (int rank = 0; rank < size; rank++) {
            assertThat(file("%03d".formatted(rank))).hasContent("[" + rank + "] left right\n");
        }
    }

    private Sink openPatterned(int number, String output) {
        job = number;
        layout = OutputLayout.PLAIN.withFile(
                Output.Channel.STDOUT, RankPattern.parse(Bytes.utf8(folder + output), RankPattern.Purpose.FILE));
        return open(true);
    }

    @Test
    void aPatternTakesOneStream() {
        Sink sink = openPatterned(1, "/{host}/{stream}.{rank}");
        write(sink, 1, Output.Channel.STDOUT, "out\n");
        write(sink, 1, Output.Channel.STDERR, "err\n");
        complete(sink::close);
        assertThat(folder.resolve("head").toFile().list()).containsOnly("stdout.0", "stdout.1");
        assertThat(folder.resolve("head/stdout.1")).hasContent("[1] out\n");
    }

    @Test
    void ranksAndSpawnedJobsMayShareAFile() {
        Sink parent = openPatterned(1, "/all");
        write(parent, 0, Output.Channel.STDOUT, "open");
        write(parent, 1, Output.Channel.STDOUT, "whole\n");
        Sink child = openPatterned(2, "/all");
        write(child, 0, Output.Channel.STDOUT, "child\n");
        complete(child::close);
        write(parent, 0, Output.Channel.STDOUT, "last\n");
        complete(parent::close);
        assertThat(folder.resolve("all")).hasContent("[0] open\n[1] whole\n[2:0] child\n[0] last\n");
    }

    @Test
    void filesFollowTheEpochsAndTheRoutesOfAJobThatGrows() {
        layout = OutputLayout.PLAIN
                .withFile(
                        Output.Channel.STDOUT,
                        RankPattern.parse(Bytes.utf8(folder + "/{epoch}.{rank}"), RankPattern.Purpose.FILE))
                .withRoutes("stdout=file,1:stdout=console");
        Sink sink = open(false);
        write(sink, 0, Output.Channel.STDOUT, "first\n");
        write(sink, 1, Output.Channel.STDOUT, "shown\n");
        size = 3;
        sink.restarted(
                new OutputRequest(
                        "job", 1, request(false).namespace(), false, false, Optional.empty(), false, layout, 1),
                Ranges.below(size));
        write(sink, 2, Output.Channel.STDOUT, "new\n");
        complete(sink::close);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("0.0", "1.0", "1.2");
        assertThat(folder.resolve("0.0")).hasContent("first");
        assertThat(folder.resolve("1.2")).hasContent("new");
    }

    @Test
    void oldContentGoesEvenIfTheRankIsSilent() throws IOException {
        Files.createDirectories(file("1").getParent());
        Files.writeString(file("1"), "old");
        complete(open(false)::close);
        assertThat(file("1")).isEmptyFile();
    }

    @Test
    void anyFileThatCannotBeMadeIsRefused() throws IOException {
        Files.createDirectories(file("1"));
        assertThatThrownBy(() -> open(false))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("cannot create " + file("1"));
        assertThat(openFiles()).isEmpty();
    }

    @Test
    void aFullDiskIsSaidOnce() throws IOException {
        Files.createDirectories(file("0").getParent());
        Files.createSymbolicLink(file("0"), Path.of("/dev/full"));
        Sink sink = open(false);
        write(sink, 0, Output.Channel.STDOUT, "one\n");
        write(sink, 0, Output.Channel.STDOUT, "two\n");
        complete(sink::close);
        assertThat(troubles).singleElement().asString().contains("cannot write to " + file("0"));
    }

    @Test
    void aCloseThatFailsIsAnError() {
        size = 1;
        Sink sink = open(false);
        Descriptors.close(Integer.parseInt(openFiles().getFirst().getFileName().toString()));
        complete(sink::close);
        assertThat(troubles).singleElement().asString().contains("cannot write to " + file("0"));
    }
}
