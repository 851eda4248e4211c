package dev.muster.pmi.pmix.events;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.pmi.pmix.abi.Proc;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventTest {
    private static final Proc SOURCE = new Proc("a", 1);
    private static final Proc ALL_OF_A = new Proc("a", Proc.EVERY_RANK);

    @Test
    void eachJobGetsItsOwnTargets() {
        Proc other = new Proc("b", 3);
        Event sent = new Event(-200, SOURCE, List.of(ALL_OF_A, other), List.of(Bytes.utf8("info")));
        Event event = Event.decode(sent.encode());
        assertThat(event).isEqualTo(sent);
        assertThat(event.jobs()).containsExactly("a", "b");
        assertThat(event.targetsIn("b")).containsExactly(other);
        assertThat(new Event(1, SOURCE, List.of(), List.of()).targetsIn("a")).containsExactly(ALL_OF_A);
    }

    @Test
    void anEventForTheLauncherOrForNobodyIsNotTakenForOneForAll() {
        for (int range : new int[] {1, 2, Event.RANGE_CUSTOM, 7, 255}) {
            assertThat(Event.targetsOf(range, SOURCE, List.of())).isEmpty();
        }
    }
}
