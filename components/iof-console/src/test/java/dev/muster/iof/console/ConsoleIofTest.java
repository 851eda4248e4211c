package dev.muster.iof.console;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import dev.muster.iof.Iof;
import dev.muster.iof.Output;
import dev.muster.iof.OutputRequest;
import dev.muster.iof.Sink;
import dev.muster.posix.Descriptors;
import dev.muster.posix.StandardStreams;
import dev.muster.testkit.IofContract;
import dev.muster.testkit.RealTimeLoop;
import dev.muster.testkit.TestNode;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Points this JVM's own descriptors 1 and 2 at files for the length of each test. */
class ConsoleIofTest extends IofContract {
    private final RealTimeLoop loop = new RealTimeLoop();
    private final TestNode node = new TestNode(0, loop);
    private final int[] saved = {libc("dup", StandardStreams.OUTPUT, 0), libc("dup", StandardStreams.ERROR, 0)};

    @TempDir
    Path folder;

    private static int libc(String name, int first, int second) {
        Linker linker = Linker.nativeLinker();
        try {
            return (int) linker.downcallHandle(
                            linker.defaultLookup().findOrThrow(name),
                            FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT))
                    .invokeExact(first, second);
        } catch (Throwable e) {
            throw new LinkageError(name, e);
        }
    }

    private static void redirect(int stream, int descriptor) {
        assertThat(libc("dup2", descriptor, stream)).isEqualTo(stream);
        Descriptors.close(descriptor);
    }

    private static void redirect(int stream, Path file) {
        redirect(stream, Descriptors.open(Bytes.utf8(file.toString()), Descriptors.WRITE_ONLY | Descriptors.APPEND));
    }

    @BeforeEach
    void redirectToFiles() throws IOException {
        redirect(StandardStreams.OUTPUT, Files.createFile(folder.resolve("STDOUT")));
        redirect(StandardStreams.ERROR, Files.createFile(folder.resolve("STDERR")));
    }

    @AfterEach
    void restore() {
        redirect(StandardStreams.OUTPUT, saved[0]);
        redirect(StandardStreams.ERROR, saved[1]);
    }

    @Override
    protected Iof component() {
        node.withFacility(new StandardStreams(loop));
        return new ConsoleIof();
    }

    @Override
    protected Node node() {
        return node;
    }

    @Override
    protected void runFor(Duration span) {
        long endNs = loop.nowNs() + span.toNanos();
        loop.runUntil(() -> loop.nowNs() >= endNs);
    }

    @Override
    protected Bytes delivered(Output.Channel channel) throws IOException {
        return Bytes.wrap(Files.readAllBytes(folder.resolve(channel.name())));
    }

    private void interruptALine() {
        Sink sink = open(true);
        write(sink, 0, Output.Channel.STDOUT, "a\nb");
        write(sink, 1, Output.Channel.STDERR, "c\n");
        write(sink, 0, Output.Channel.STDOUT, "d\n");
    }

    @Test
    void aTaggedLineGoesOnPastTheOtherStream() throws IOException {
        interruptALine();
        assertThat(delivered(Output.Channel.STDOUT)).hasToString("[0] a\n[0] bd\n");
        assertThat(delivered(Output.Channel.STDERR)).hasToString("[1] c\n");
    }

    @Test
    void whereTheStreamsAreJoinedNoLineHasTwoTags() throws IOException {
        redirect(StandardStreams.ERROR, folder.resolve("STDOUT"));
        interruptALine();
        assertThat(delivered(Output.Channel.STDOUT)).hasToString("[0] a\n[0] b\n[1] c\n[0] d\n");
    }

    @Test
    void aFullDiskIsAFailure() {
        redirect(StandardStreams.OUTPUT, Path.of("/dev/full"));
        write(open(false), 0, Output.Channel.STDOUT, "lost\n");
        assertThat(troubles).singleElement().asString().startsWith("cannot write to standard output");
    }

    @Test
    void aClosedPipeMeansThatTheReaderLeft() {
        Descriptors.Pair pipe = Descriptors.pipeFromChild();
        Descriptors.close(pipe.ours());
        redirect(StandardStreams.OUTPUT, pipe.theirs());
        write(open(false), 0, Output.Channel.STDOUT, "unread\n");
        assertThat(troubles).containsExactly("reader left");
    }

    @Test
    void aSpawnedJobEndsItsParentsUnfinishedLine() throws IOException {
        Iof console = component();
        Sink.Listener listener = new Sink.Listener() {
            @Override
            public void readerLeft() {}

            @Override
            public void failed(Refusal reason) {}
        };
        Namespace namespace = new Namespace("job", List.of("head"), TaskMap.of(0), List.of(1), 1);
        Sink parent = console.open(
                node, new OutputRequest("job", 1, namespace, true, false, Optional.empty(), false), listener);
        Sink child = console.open(
                node, new OutputRequest("job", 2, namespace, true, false, Optional.empty(), false), listener);

        write(parent, 0, Output.Channel.STDOUT, "a");
        write(child, 0, Output.Channel.STDOUT, "b\n");
        write(parent, 0, Output.Channel.STDOUT, "c\n");

        assertThat(delivered(Output.Channel.STDOUT)).hasToString("[0] a\n[2:0] b\n[0] c\n");
    }
}
