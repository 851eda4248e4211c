package dev.muster.runtime.snapshots;

import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * On the head: asks the ranks to save, and follows the answer. No rank is signalled until all have a handler, since one
 * that missed a request would count its saves differently from then on.
 */
final class Checkpoints {
    /** The running ranks. */
    interface Ranks {
        /** Has the daemons report to {@link #ready}. */
        void askWhoIsReady(int round);

        void signal();
    }

    static final String GIVEN_UP = "gave up snapshot ";
    static final String NOT_ASKED = "no rank was asked to save";
    static final String NO_HANDLER = "having no handler for ";
    static final Duration TIME_FOR_HANDLERS = Duration.ofSeconds(5);
    private static final Duration ASK_AGAIN = Duration.ofMillis(200);

    /** A process that is exiting has no handlers either, so a rank that ends sooner after a request is not blamed. */
    private static final int POLLS_BEFORE_BLAME = 5;

    private final Loop loop;
    private final int size;
    private final String signal;
    private final Duration timeout;
    private final Ranks ranks;
    private final SaveLedger ledger;
    private final BitSet exited = new BitSet();
    private final BitSet reported = new BitSet();
    private final BitSet ready = new BitSet();

    /** A rank may drop its handler as it winds down, which is no fault. */
    private final BitSet everReady = new BitSet();

    private final BitSet answered = new BitSet();
    private List<Asker> askers = new ArrayList<>();
    private List<Asker> next = new ArrayList<>();
    private Loop.Timer again = Loop.Timer.NONE;
    private Loop.Timer deadline = Loop.Timer.NONE;
    private int round;
    private int polls;
    private boolean signalled;
    private long lowestAnswer;
    private long lastComplete = -1;

    /** Hears one of the two, once. */
    record Asker(LongConsumer complete, BiConsumer<String, String> failed) {}

    Checkpoints(Loop loop, int size, String signal, Duration timeout, Ranks ranks, SaveLedger ledger) {
        this.loop = loop;
        this.size = size;
        this.signal = "SIG" + signal;
        this.timeout = timeout;
        this.ranks = ranks;
        this.ledger = ledger;
    }

    /** One who comes after the signal has gone out gets a later snapshot. */
    void ask(Asker asker) {
        if (signalled) {
            next.add(asker);
            return;
        }
        askers.add(asker);
        if (askers.size() == 1) {
            round++;
            polls = 0;
            reported.clear();
            ready.clear();
            answered.clear();
            lowestAnswer = Long.MAX_VALUE;
            deadline = loop.after(TIME_FOR_HANDLERS, this::notReady);
            poll();
            review();
        }
    }

    boolean anyExited() {
        return !exited.isEmpty();
    }

    private void poll() {
        polls++;
        ranks.askWhoIsReady(round);
        again = loop.after(ASK_AGAIN, this::poll);
    }

    void ready(int ofRound, Ranges started, Ranges handling) {
        if (ofRound != round || askers.isEmpty() || signalled) {
            return;
        }
        Arrays.stream(started.toArray()).forEach(reported::set);
        Arrays.stream(handling.toArray()).forEach(ready::set);
        everReady.or(ready);
        if (ready.cardinality() == size) {
            cancelTimers();
            signalled = true;
            ranks.signal();
            if (timeout.isPositive()) {
                deadline = loop.after(timeout, this::notAnswered);
            }
        }
    }

    void saved(int rank, long number) {
        if (signalled && !answered.get(rank)) {
            answered.set(rank);
            lowestAnswer = Math.min(lowestAnswer, number);
            review();
        }
    }

    void complete(long number) {
        lastComplete = number;
        review();
    }

    void exited(Ranges gone) {
        Arrays.stream(gone.toArray()).forEach(exited::set);
        review();
    }

    /** Their daemon is gone, so even an answer may never be stored. */
    void lost(Ranges gone) {
        Arrays.stream(gone.toArray()).forEach(answered::clear);
        Arrays.stream(gone.toArray()).forEach(reported::clear);
        exited(gone);
    }

    void restarted(Ranges started) {
        Arrays.stream(started.toArray()).forEach(exited::clear);
        lastComplete = -1;
    }

    /** Looks whether the request under way has its answer. */
    void review() {
        if (askers.isEmpty()) {
            return;
        }
        BitSet lost = (BitSet) exited.clone();
        lost.andNot(answered);
        BitSet withoutHandler = others(everReady);
        withoutHandler.and(reported);
        if (polls >= POLLS_BEFORE_BLAME && lost.intersects(withoutHandler)) {
            failWithoutHandler(withoutHandler);
        } else if (!lost.isEmpty()) {
            fail(named(lost) + " ended without saving", "A snapshot needs a save from every rank.");
        } else if (answered.cardinality() == size) {
            long number = lowestAnswer;
            Optional<String> why = ledger.whyGivenUp(number);
            if (why.isPresent()) {
                String[] lines = why.get().split("\n", 2);
                fail(GIVEN_UP + number + ": " + lines[0], lines[lines.length - 1]);
            } else if (lastComplete >= number) {
                long complete = lastComplete;
                finish(asker -> asker.complete.accept(complete));
            }
        }
    }

    /** Fails every request, those that wait their turn too. */
    void abandon(String problem, String remedy) {
        askers.addAll(next);
        next = new ArrayList<>();
        fail(problem, remedy);
    }

    private void notReady() {
        if (reported.cardinality() < size) {
            fail(
                    NOT_ASKED + ", as " + named(others(reported)) + " had not started, or could not be reached",
                    "'muster ps' shows what the job is doing.");
        } else {
            failWithoutHandler(others(ready));
        }
    }

    private void failWithoutHandler(BitSet lacking) {
        fail(
                named(lacking) + " did not answer, " + NO_HANDLER + signal + ", so " + NOT_ASKED,
                "Have every rank save on that signal, or name another with --mca sstore_base_signal.");
    }

    /** Storing has no deadline: it takes as long as the data needs. */
    private void notAnswered() {
        if (answered.cardinality() < size) {
            fail(
                    named(others(answered)) + " did not answer " + signal + " with a save in "
                            + BigDecimal.valueOf(timeout.toMillis(), 3)
                                    .stripTrailingZeros()
                                    .toPlainString() + " s",
                    "If saving takes longer, raise sstore_base_answer_timeout.");
        }
    }

    private void fail(String problem, String remedy) {
        finish(asker -> asker.failed.accept(problem, remedy));
    }

    private void finish(Consumer<Asker> tell) {
        List<Asker> told = askers;
        List<Asker> waiting = next;
        askers = new ArrayList<>();
        next = new ArrayList<>();
        signalled = false;
        cancelTimers();
        told.forEach(tell);
        waiting.forEach(this::ask);
    }

    private void cancelTimers() {
        again.cancel();
        deadline.cancel();
    }

    private BitSet others(BitSet some) {
        BitSet others = (BitSet) some.clone();
        others.flip(0, size);
        return others;
    }

    private static String named(BitSet ranks) {
        return Ranges.of(ranks.stream().toArray()).named("rank");
    }
}
