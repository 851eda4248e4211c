package dev.muster.core.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CreditWindowTest {
    @Test
    void theSlowestReceiverHoldsTheSenderUntilItAcknowledgesOrLeaves() {
        CreditWindow window = new CreditWindow(8, 1, 2);
        window.sent(8);
        window.acknowledged(1, 8);
        assertThat(window.isOpen()).isFalse();
        window.acknowledged(2, 2);
        assertThat(window.isOpen()).isTrue();
        window.sent(2);
        window.acknowledged(2, 2);
        assertThat(window.isOpen()).isFalse();
        window.remove(2);
        window.acknowledged(2, 3);
        window.sent(5);
        assertThat(window.isOpen()).isTrue();
        window.remove(1);
        assertThat(window.isOpen()).isFalse();
    }

    @Test
    void aReceiverAcknowledgesByQuarters() {
        List<Long> totals = new ArrayList<>();
        CreditWindow.Acknowledger receiver = new CreditWindow.Acknowledger(8, totals::add);
        for (int amount : new int[] {1, 1, 1, 5, 1}) {
            receiver.consumed(amount);
        }
        assertThat(totals).containsExactly(2L, 8L);
        receiver.flush();
        receiver.flush();
        assertThat(totals).containsExactly(2L, 8L, 9L);
    }

    @Test
    void aLateReceiverStartsWithAWholeWindow() {
        CreditWindow window = new CreditWindow(8);
        window.sent(100);
        window.add(1);
        window.sent(7);
        assertThat(window.isOpen()).isTrue();
        window.sent(1);
        assertThat(window.isOpen()).isFalse();
        window.acknowledged(1, 101);
        assertThat(window.isOpen()).isTrue();
    }
}
