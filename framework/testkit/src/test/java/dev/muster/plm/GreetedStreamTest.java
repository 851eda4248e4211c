package dev.muster.plm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.testkit.TestConduit;
import dev.muster.testkit.Transcript;
import dev.muster.testkit.VirtualLoop;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class GreetedStreamTest {
    private final VirtualLoop loop = new VirtualLoop();

    private List<Transcript> afterGreeting(String... pieces) {
        TestConduit login = new TestConduit(loop);
        List<Transcript> greeted = new ArrayList<>();
        GreetedStream.await(loop, login, stream -> greeted.add(new Transcript(stream)));
        for (String piece : pieces) {
            login.feed(Bytes.latin1(piece));
            loop.settle();
        }
        return greeted;
    }

    @Test
    void theBannerIsDroppedWhereverTheBytesAreCut() {
        String rest = "\0\377" + Plm.GREETING + "frames";
        String all = "Last login: never\r\nmuster daemon \377 no newline" + Plm.GREETING + rest;
        for (int cut = 1; cut < all.length(); cut++) {
            assertThat(afterGreeting(all.substring(0, cut), all.substring(cut)))
                    .extracting(Transcript::text)
                    .containsExactly(rest);
        }
        assertThat(afterGreeting(all.split(""))).extracting(Transcript::text).containsExactly(rest);
    }

    @Test
    void almostAGreetingIsNone() {
        assertThat(afterGreeting("banner\n".repeat(10_000), Plm.GREETING.strip(), "!\n"))
                .isEmpty();
    }
}
