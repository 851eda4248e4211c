package dev.muster.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessagesTest {
    private static final byte[] MEBIBYTE = new byte[1 << 20];

    private LocalJob ranks;
    private Job a;
    private Job b;

    @BeforeEach
    void join() throws Exception {
        ranks = LocalJob.of(3);
        a = ranks.rank(0);
        b = ranks.rank(1);
    }

    @AfterEach
    void end() {
        ranks.close();
    }

    private static byte[] text(Object value) {
        return value.toString().getBytes(UTF_8);
    }

    /** Returns the sends, of which the last waits for room. */
    private List<CompletableFuture<Void>> overfill(Job from, int to, int tag) {
        return IntStream.range(0, 12)
                .mapToObj(_ -> from.sendAsync(to, tag, MEBIBYTE))
                .toList();
    }

    @Test
    void orderHoldsPerSenderAndTagAmongThreads() throws Exception {
        List<Future<?>> work = new ArrayList<>();
        for (int each = 0; each < 4; each++) {
            int tag = each;
            for (int sender = 0; sender < 3; sender++) {
                work.add(ranks.on(sender, job -> {
                    for (int i = 0; i < 300; i++) {
                        job.send(1, tag, Arrays.copyOf(text(i + " "), 20_000));
                    }
                }));
            }
            work.add(ranks.on(1, job -> {
                int[] next = new int[3];
                for (int i = 0; i < 900; i++) {
                    Message message = job.receive(Job.ANY, tag);
                    assertThat(new String(message.data(), 0, 4, UTF_8)).startsWith(next[message.from()]++ + " ");
                }
            }));
        }
        for (Future<?> done : work) {
            done.get();
        }
    }

    @ParameterizedTest
    @CsvSource({"0,3", "1,3", "0,30000000", "1,30000000"})
    void theArrayMayBeReusedAtOnce(int to, int length) throws Exception {
        byte[] data = new byte[length];
        a.send(to, 1, data);
        data[length - 1] = 1;
        assertThat(ranks.rank(to).receive(0, 1).buffer().get(length - 1)).isZero();
    }

    @Test
    void aReceiveThatTimedOutTakesNothing() throws Exception {
        assertThat(b.receive(0, 1, Duration.ZERO)).isEmpty();
        assertThat(b.receive(0, 1, Duration.ofMillis(5))).isEmpty();
        a.send(1, 1, text("late"));
        assertThat(b.receive(0, 1, Duration.ofSeconds(Long.MAX_VALUE))
                        .orElseThrow()
                        .text())
                .isEqualTo("late");
    }

    @Test
    void aBacklogPushesBackButLetsOtherTagsAndCollectivesThrough() throws Exception {
        List<CompletableFuture<Void>> sends = overfill(a, 1, 1);
        ranks.onAll(Job::barrier);
        Future<?> other = ranks.on(0, job -> job.send(1, 2, text("urgent")));
        assertThat(b.receive(Job.ANY, 2).text()).isEqualTo("urgent");
        other.get();
        assertThat(sends).filteredOn(CompletableFuture::isDone).hasSize(8);
        for (CompletableFuture<Void> send : sends) {
            assertThat(b.receive(0, 1).length()).isEqualTo(MEBIBYTE.length);
            send.get();
        }
    }

    @Test
    void allMaySendMoreThanTheBoundBeforeAnyReceives() throws Exception {
        ranks.onAll(job -> {
            job.send((job.rank() + 1) % 3, 1, new byte[10_000_000]);
            assertThat(job.receive(Job.ANY, 1).length()).isEqualTo(10_000_000);
        });
    }

    @Test
    void anInterruptedCallHasNoEffect() throws Exception {
        overfill(a, 1, 1);
        interrupt(job -> job.send(1, 2, text("withdrawn")), a);
        interrupt(job -> job.receive(0, 3), b);
        var _ = a.sendAsync(1, 2, text("second"));
        var _ = a.sendAsync(1, 3, text("third"));
        assertThat(b.receive(0, 2).text()).isEqualTo("second");
        assertThat(b.receive(0, 3).text()).isEqualTo("third");
    }

    private static void interrupt(LocalJob.Work work, Job job) throws Exception {
        CompletableFuture<Exception> thrown = new CompletableFuture<>();
        Thread thread = Thread.ofPlatform().start(() -> {
            try {
                work.run(job);
            } catch (Exception e) {
                thrown.complete(e);
            }
        });
        while (thread.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
        }
        thread.interrupt();
        assertThat(thrown.get()).isInstanceOf(InterruptedException.class);
    }

    @Test
    void aHandlerMayBlockAndSendAndLeavesTheRestWhenCancelled() throws Exception {
        CompletableFuture<Subscription> echo = new CompletableFuture<>();
        echo.complete(b.onMessage(Job.ANY, 1, message -> {
            b.send(0, 2, text(message.text() + b.receive(0, 3).text()));
            echo.get().cancel();
        }));
        a.send(1, 1, text("first"));
        a.send(1, 1, text("second"));
        a.send(1, 3, text("!"));
        assertThat(a.receive(1, 2).text()).isEqualTo("first!");
        echo.get().ended().get();
        assertThat(b.receive(0, 1).text()).isEqualTo("second");
    }

    @Test
    void closeDeliversWhatWasHeldBack() throws Exception {
        int count = overfill(a, 1, 1).size();
        Future<?> closed = ranks.on(0, Job::close);
        for (int i = 0; i < count; i++) {
            assertThat(b.receive(0, 1).length()).isEqualTo(MEBIBYTE.length);
        }
        closed.get();
        assertThatThrownBy(() -> b.receive(0, 1)).hasMessage("rank 0 on n0 has closed");
        assertThatThrownBy(() -> a.send(1, 1, MEBIBYTE)).hasMessage("rank 0 has closed its job");
    }

    @Test
    void ranksWithBacklogsForEachOtherCanClose() throws Exception {
        List<CompletableFuture<Void>> sends = overfill(a, 1, 1);
        overfill(b, 0, 1);
        ranks.onAll(Job::close);
        assertThat(sends.getLast().handle((_, _) -> "settled").get()).isEqualTo("settled");
    }

    @Test
    void wrongArgumentsAreNamed() {
        assertThatThrownBy(() -> a.send(3, 1, MEBIBYTE)).hasMessage("there is no rank 3 in a job of ranks 0-2");
        assertThatThrownBy(() -> a.receive(0, -1)).hasMessage("a tag is 0 or more, not -1");
        assertThatThrownBy(() -> a.barrier(List.of(1, 2))).hasMessageContaining("rank 0 is not among");
        assertThatThrownBy(() -> a.abort(256, "")).hasMessageContaining("from 0 to 255");
    }
}
