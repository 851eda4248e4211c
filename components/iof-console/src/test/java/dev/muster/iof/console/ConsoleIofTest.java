package dev.muster.iof.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Namespace;
import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import dev.muster.iof.Iof;
import dev.muster.iof.Output;
import dev.muster.iof.OutputRequest;
import dev.muster.iof.Sink;
import dev.muster.testkit.IofContract;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ConsoleIofTest extends IofContract {
    @Override
    protected Iof component() {
        return new ConsoleIof();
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
        machine().streams().join();
        interruptALine();
        assertThat(delivered(Output.Channel.STDOUT)).hasToString("[0] a\n[0] b\n[1] c\n[0] d\n");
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
                node(), new OutputRequest("job", 1, namespace, true, false, Optional.empty(), false), listener);
        Sink child = console.open(
                node(), new OutputRequest("job", 2, namespace, true, false, Optional.empty(), false), listener);

        write(parent, 0, Output.Channel.STDOUT, "a");
        write(child, 0, Output.Channel.STDOUT, "b\n");
        write(parent, 0, Output.Channel.STDOUT, "c\n");

        assertThat(delivered(Output.Channel.STDOUT)).hasToString("[0] a\n[2:0] b\n[0] c\n");
    }
}
