package dev.muster.oob.stdio;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.ProcessName;
import dev.muster.oob.Oob;
import dev.muster.testkit.OobContract;
import dev.muster.testkit.TestConduit;
import org.junit.jupiter.api.Test;

class StdioOobTest extends OobContract {
    @Override
    protected Oob component() {
        return new StdioOob();
    }

    @Test
    void textInTheStreamLosesThePeerWithAReason() {
        End end = open(0);
        TestConduit stream = new TestConduit(loop);
        assertThat(end.transport.adopt(ProcessName.daemon(1), stream)).isTrue();
        stream.feed(Bytes.utf8("You have new mail.\n"));
        loop.runUntil(() -> !end.lost.isEmpty());
        assertThat(end.reasons).singleElement().asString().contains("damaged", "login script");
        assertThat(end.frames).isEmpty();
        assertThat(stream.isOutputClosed()).isTrue();
    }
}
