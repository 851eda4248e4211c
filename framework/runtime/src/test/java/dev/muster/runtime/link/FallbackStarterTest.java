package dev.muster.runtime.link;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Refusal;
import dev.muster.plm.Starter;
import dev.muster.plm.Target;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class FallbackStarterTest {
    private static final List<Target> TWO = List.of(new Target(1, "a", null), new Target(2, "b", null));

    private final List<String> calls = new ArrayList<>();
    private final List<String> heard = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final Fake pbs = new Fake("pbs", false);
    private final Fake ssh = new Fake("ssh", true);

    private FallbackStarter open(FallbackStarter.Way first, boolean streamsNeeded) {
        FallbackStarter both = new FallbackStarter(
                first, ssh.way(), new Recorder(), (_, warning, isFirst) -> warnings.add(isFirst + " " + warning));
        if (streamsNeeded) {
            both.needStreams();
        }
        return both;
    }

    @Test
    void onlyADaemonThatWasNeverUpIsHandedOverAndItKeepsItsDeadline() {
        Starter both = open(pbs.way(), false);
        both.start(TWO, Bytes.EMPTY);
        pbs.events().attempting(2, "pbsdsh");
        both.cameUp(1);
        pbs.events().ended(1, "crashed");
        pbs.events().ended(2, "refused");
        ssh.events().attempting(2, "ssh");
        both.cameUp(2);
        ssh.events().ended(2, "lost");
        both.close(() -> calls.add("closed"));
        assertThat(calls)
                .containsExactly(
                        "pbs start a",
                        "pbs start b",
                        "pbs up 1",
                        "ssh start b",
                        "ssh up 2",
                        "pbs close",
                        "ssh close",
                        "closed");
        assertThat(heard).containsExactly("2 by pbsdsh", "1 crashed", "2 lost");
        assertThat(warnings).singleElement().asString().contains("on b", "refused", "--mca plm pbs");
    }

    @Test
    void whenBothFailTheErrorHasBoth() {
        Starter both = open(pbs.way(), false);
        both.start(TWO, Bytes.EMPTY);
        pbs.events().ended(1, "refused");
        pbs.events().ended(2, "refused");
        ssh.events().ended(1, "denied");
        assertThat(heard).containsExactly("1 refused\nThen with plm ssh: denied");
        assertThat(both.abandon(2)).contains("refused", "ssh was silent");
        assertThat(warnings).extracting(text -> text.startsWith("true")).containsExactly(true, false);
    }

    @Test
    void aWayWithoutTheNeededStreamsStartsNone() {
        Starter both = open(pbs.way(), true);
        assertThat(both.hasStreams()).isTrue();
        both.start(TWO, Bytes.EMPTY);
        assertThat(calls).containsExactly("ssh start a", "ssh start b");
        assertThat(warnings.getFirst()).contains("no stream");
    }

    @Test
    void soDoesOneThatCannotBeOpened() {
        open(
                        new FallbackStarter.Way("pbs", _ -> {
                            throw new Refusal("HOME is not set", "Set it.");
                        }),
                        false)
                .start(TWO, Bytes.EMPTY);
        assertThat(calls).containsExactly("ssh start a", "ssh start b");
        assertThat(warnings.getFirst()).contains("HOME is not set");
    }

    private final class Fake implements Starter {
        private final String name;
        private final boolean streams;
        private @Nullable Listener listener;

        Fake(String name, boolean streams) {
            this.name = name;
            this.streams = streams;
        }

        FallbackStarter.Way way() {
            return new FallbackStarter.Way(name, given -> {
                listener = given;
                return this;
            });
        }

        Listener events() {
            return requireNonNull(listener);
        }

        @Override
        public boolean startsAlongTree() {
            return true;
        }

        @Override
        public boolean hasStreams() {
            return streams;
        }

        @Override
        public void start(List<Target> targets, Bytes briefing) {
            targets.forEach(target -> calls.add(name + " start " + target.host()));
        }

        @Override
        public void cameUp(int index) {
            calls.add(name + " up " + index);
        }

        @Override
        public String abandon(int index) {
            return name + " was silent";
        }

        @Override
        public void close(Runnable closed) {
            calls.add(name + " close");
            closed.run();
        }
    }

    private final class Recorder implements Starter.Listener {
        @Override
        public void attempting(int index, String command) {
            heard.add(index + " by " + command);
        }

        @Override
        public void greeted(int index, Conduit stream) {}

        @Override
        public void greetedWithoutStream(int index) {}

        @Override
        public void logged(String line) {}

        @Override
        public void ended(int index, String how) {
            heard.add(index + " " + how);
        }
    }
}
