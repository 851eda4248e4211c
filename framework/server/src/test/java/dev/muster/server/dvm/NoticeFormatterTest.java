package dev.muster.server.dvm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.dvm.ControlMessages.ErrorText;
import dev.muster.dvm.ControlMessages.LastErrorText;
import dev.muster.dvm.ControlMessages.LastNotice;
import dev.muster.dvm.ControlMessages.Notice;
import dev.muster.dvm.ControlMessages.RanksOutput;
import dev.muster.dvm.ControlMessages.ShowProgress;
import dev.muster.dvm.ControlMessages.Tail;
import java.util.List;
import org.junit.jupiter.api.Test;

class NoticeFormatterTest {
    private static String screen(boolean joined, Record... messages) {
        StringBuilder screen = new StringBuilder();
        NoticeFormatter formatter = new NoticeFormatter(
                joined,
                sent -> screen.append(
                        switch (sent) {
                            case RanksOutput output -> output.data();
                            case ErrorText error -> error.text();
                            case LastErrorText last -> "!" + last.text();
                            default -> sent;
                        }));
        List.of(messages).forEach(formatter::send);
        return screen.toString();
    }

    @Test
    void aNoticeStartsOnALineOfItsOwn() {
        Record half = new RanksOutput(1, new Tail("half"));
        Record notice = new Notice(new Tail("a\nb"));

        assertThat(screen(true, half, notice, notice)).isEqualTo("half\nmuster: a\nmuster: b\nmuster: a\nmuster: b\n");
        assertThat(screen(false, half, notice)).isEqualTo("halfmuster: a\nmuster: b\n");
        assertThat(screen(false, new RanksOutput(2, new Tail("half")), new LastNotice(new Tail("a"))))
                .isEqualTo("half!\nmuster: a\n");
    }

    @Test
    void progressIsErasedBeforeOtherTextAndHiddenInMidLine() {
        Record progress = new ShowProgress(new Tail("waiting"));

        assertThat(screen(
                        true,
                        progress,
                        new ShowProgress(new Tail("")),
                        progress,
                        new RanksOutput(1, new Tail("x")),
                        progress))
                .isEqualTo("muster: waiting\r\033[Kmuster: waiting\r\033[Kx");
    }
}
