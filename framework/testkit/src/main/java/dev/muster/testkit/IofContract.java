package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import dev.muster.iof.Iof;
import dev.muster.iof.JobEvent;
import dev.muster.iof.Output;
import dev.muster.iof.OutputRequest;
import dev.muster.iof.Sink;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

/** What every iof component must do. */
public abstract class IofContract extends EdgeContract {
    /** What the sink has told its listener: "reader left", or a failure's message. */
    protected final List<String> troubles = new ArrayList<>();

    protected IofContract() {}

    protected abstract Iof component();

    /**
     * Returns the ranks' bytes that have arrived from the channel, without what the component's format adds. By default it returns all that
     * was written to the job's stream.
     */
    protected Bytes delivered(Output.Channel channel) throws IOException {
        TestStreams streams = machine().streams();
        return channel == Output.Channel.STDOUT ? streams.output() : streams.errors();
    }

    /** If not, {@link #delivered} gives the bytes of both channels, in the order written. */
    protected boolean keepsChannelsApart() {
        return true;
    }

    /** A job of two ranks. */
    protected OutputRequest request(boolean tagged) {
        Namespace namespace = new Namespace("job", List.of("head"), TaskMap.of(0, 0), List.of(2), 2);
        return new OutputRequest("job", 1, namespace, tagged, false, Optional.empty(), false);
    }

    protected final Sink open(boolean tagged) {
        return component().open(node(), request(tagged), new Sink.Listener() {
            @Override
            public void readerLeft() {
                troubles.add("reader left");
            }

            @Override
            public void failed(Refusal reason) {
                troubles.add(reason.getMessage());
            }
        });
    }

    /** Writes one byte per character, and waits until they are written. */
    protected final void write(Sink sink, int rank, Output.Channel channel, String text) {
        complete(written -> sink.write(new Output(rank, channel, Bytes.latin1(text), Instant.EPOCH), written));
    }

    @Test
    public void bothChannelsAndAnUnfinishedLineArrive() throws IOException {
        Sink sink = open(false);
        write(sink, 1, Output.Channel.STDOUT, "one\r\n\ntw");
        write(sink, 1, Output.Channel.STDERR, "oops\n");
        sink.event(new JobEvent("unheardOf", Instant.EPOCH, Map.of("rank", 1)));
        write(sink, 1, Output.Channel.STDOUT, "o");
        complete(sink::close);
        if (keepsChannelsApart()) {
            assertThat(delivered(Output.Channel.STDOUT)).hasToString("one\r\n\ntwo");
            assertThat(delivered(Output.Channel.STDERR)).hasToString("oops\n");
        } else {
            assertThat(delivered(Output.Channel.STDOUT)).hasToString("one\r\n\ntwoops\no");
        }
        assertThat(troubles).isEmpty();
    }

    @Test
    public void closingWaitsForEveryByteInOrderAndEachWriteIsAnsweredOnceOnTheLoop() throws IOException {
        Sink sink = open(false);
        Random random = new Random(1);
        List<Bytes> sent = new ArrayList<>();
        Queue<Thread> answers = new ConcurrentLinkedQueue<>();
        for (int size = 1; size < 1 << 20; size *= 3) {
            byte[] data = new byte[size];
            random.nextBytes(data);
            sent.add(Bytes.wrap(data));
            sink.write(
                    new Output(0, Output.Channel.STDOUT, sent.getLast(), Instant.EPOCH),
                    () -> answers.add(Thread.currentThread()));
        }
        complete(sink::close);
        assertThat(delivered(Output.Channel.STDOUT).toArray())
                .isEqualTo(Bytes.join(sent).toArray());
        assertThat(answers).hasSameSizeAs(sent).containsOnly(Thread.currentThread());
    }

    @Test
    public void aSilentJobLeavesNoOutput() throws IOException {
        complete(open(false)::close);
        assertThat(delivered(Output.Channel.STDOUT).length()).isZero();
        assertThat(troubles).isEmpty();
    }
}
