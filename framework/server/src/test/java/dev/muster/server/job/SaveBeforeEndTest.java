package dev.muster.server.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.ras.SchedulerJob;
import dev.muster.runtime.job.TimeLimitOptions;
import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SaveBeforeEndTest implements SaveBeforeEnd.Job, SchedulerJob {
    private final VirtualLoop loop = new VirtualLoop();
    private final long startNs = loop.nowNs();
    private final List<String> events = new ArrayList<>();
    private final List<String> said = new ArrayList<>();
    private long limit = 3600;
    private Optional<Duration> longest = Optional.empty();
    private BiConsumer<LongConsumer, BiConsumer<String, String>> ranks = (complete, _) -> complete.accept(4);
    private LongConsumer lateAnswer = _ -> {};
    private boolean reachable = true;
    private boolean running = true;
    private boolean saved = true;
    private boolean interrupted;

    private long now() {
        return Duration.ofNanos(loop.nowNs() - startNs).toSeconds();
    }

    private SaveBeforeEnd start(long lead) {
        Optional<Duration> given = lead < 0 ? Optional.empty() : Optional.of(Duration.ofSeconds(lead));
        SaveBeforeEnd watch = new SaveBeforeEnd(loop, this, new TimeLimitOptions(false, given, lead != 0), this);
        watch.start();
        loop.settle();
        return watch;
    }

    private void runUntil(long second) {
        loop.advance(Duration.ofSeconds(second - now()));
    }

    private void finish(SaveBeforeEnd watch, int status) {
        watch.finish(status, () -> events.add("done"), () -> events.add("done"));
    }

    @ParameterizedTest
    @CsvSource({"3600,100,-1,3500", "3600,-1,-1,3300", "60,-1,-1,45", "3600,-1,200,2940", "60,-1,2,39", "60,90,-1,30"})
    void theSaveBeginsEarlyEnough(long seconds, long lead, long save, long expected) {
        limit = seconds;
        longest = save < 0 ? Optional.empty() : Optional.of(Duration.ofSeconds(save));
        SaveBeforeEnd watch = start(lead);
        runUntil(limit);
        finish(watch, 124);
        assertThat(events).containsExactly("save " + expected, "124 at " + expected, "requeue", "done");
    }

    @ParameterizedTest
    @CsvSource({"7200,7100", "1800,1700"})
    void aChangedLimitCounts(long changed, long expected) {
        start(100);
        runUntil(1000);
        limit = changed;
        runUntil(limit);
        assertThat(events).startsWith("save " + expected);
    }

    @ParameterizedTest
    @CsvSource({"3400,0,true,0", "3501,0,true,124", "3501,0,false,0", "3501,7,true,7"})
    void ranksThatExitOnTheLastRequestAreOutOfTime(long second, int own, boolean onRequest, int expected) {
        ranks = (_, _) -> {};
        SaveBeforeEnd watch = start(100);
        runUntil(second);
        int status = watch.statusOf(own, onRequest);
        finish(watch, status);
        assertThat(status).isEqualTo(expected);
        assertThat(events.contains("requeue")).isEqualTo(expected == 124);
    }

    @Test
    void aSilentControllerIsReportedOnceAndAskedAgain() {
        reachable = false;
        start(100);
        runUntil(100);
        reachable = true;
        runUntil(3400);
        reachable = false;
        runUntil(limit);
        assertThat(said).singleElement().asString().contains("is not known");
        assertThat(events).startsWith("save 3500");
    }

    @Test
    void ranksThatAreBeingRestartedAreAskedWhenTheyRun() {
        running = false;
        start(100);
        runUntil(3510);
        running = true;
        runUntil(limit);
        assertThat(events).containsExactly("save 3511", "124 at 3511");
    }

    @ParameterizedTest
    @CsvSource({"no handler,3570", "gave up snapshot 4,3500", "'',3595"})
    void aJobThatDoesNotSaveIsStoppedAndNotQueuedForEver(String problem, long stop) {
        ranks = (_, refused) -> {
            if (!problem.isEmpty()) {
                refused.accept(problem, "");
            }
        };
        saved = false;
        SaveBeforeEnd watch = start(100);
        runUntil(limit);
        finish(watch, 124);
        assertThat(events).containsExactly("save 3500", "124 at " + stop, "done");
        assertThat(said.getLast()).contains("not queued again");
    }

    @Test
    void aSaveThatOutlastsItsRequestStopsTheJobToo() {
        ranks = (_, refused) -> refused.accept("did not answer", "");
        SaveBeforeEnd watch = start(300);
        runUntil(3450);
        lateAnswer.accept(4);
        runUntil(limit);
        finish(watch, 124);
        assertThat(events).containsExactly("save 3300", "124 at 3450", "requeue", "done");
    }

    @Test
    void aJobThatEndsOtherwiseIsNotQueuedAgain() {
        SaveBeforeEnd watch = start(100);
        interrupted = true;
        runUntil(limit);
        finish(watch, 124);
        assertThat(events).containsExactly("save 3500", "done");
    }

    @Test
    void zeroTurnsItOff() {
        start(0);
        runUntil(limit);
        assertThat(events).isEmpty();
    }

    @Override
    public void timeLeft(Consumer<Optional<Duration>> answer, Consumer<String> failed) {
        if (reachable) {
            answer.accept(Optional.of(Duration.ofSeconds(limit - now())));
        } else {
            failed.accept("no answer");
        }
    }

    @Override
    public Optional<String> whyNoRequeue() {
        return Optional.empty();
    }

    @Override
    public void requeue(Consumer<Optional<String>> done) {
        events.add("requeue");
        done.accept(Optional.empty());
    }

    @Override
    public void close(Runnable closed) {
        closed.run();
    }

    @Override
    public void checkpoint(LongConsumer complete, BiConsumer<String, String> refused) {
        events.add("save " + now());
        ranks.accept(complete, refused);
    }

    @Override
    public void onLateAnswer(LongConsumer complete) {
        lateAnswer = complete;
    }

    @Override
    public boolean ranksRun() {
        return running;
    }

    @Override
    public Optional<Duration> longestSave() {
        return longest;
    }

    @Override
    public boolean hasSaved() {
        return saved;
    }

    @Override
    public Duration grace() {
        return Duration.ofSeconds(30);
    }

    @Override
    public String restartCommand() {
        return "muster restart snaps";
    }

    @Override
    public boolean interrupt(int status, String why) {
        return !interrupted && events.add(status + " at " + now());
    }

    @Override
    public void say(String text) {
        said.add(text);
    }
}
