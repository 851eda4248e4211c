package dev.muster.iof.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import dev.muster.iof.Iof;
import dev.muster.iof.Output;
import dev.muster.iof.OutputRequest;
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
        return new OutputRequest(
                "job", 1, namespace, tagged, false, Optional.of(Bytes.utf8(folder + "/a/b/out")), false);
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
