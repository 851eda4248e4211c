package dev.muster.posix.socket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.muster.posix.Descriptors;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.process.ThisProcess;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class DescriptorOfferTest {
    private final String name = "muster-test-" + UUID.randomUUID();

    @Test
    void theTakerGetsTheSamePipe() throws InterruptedException, ExecutionException {
        Descriptors.Pair pipe = Descriptors.pipeFromChild();
        EpollLoop loop = new EpollLoop();
        DescriptorOffer.open(loop, name, pipe.ours());
        FutureTask<Integer> taken = new FutureTask<>(() -> {
            try {
                return DescriptorOffer.take(name, Duration.ofMinutes(1));
            } finally {
                loop.post(loop::stop);
            }
        });
        Thread.ofPlatform().start(taken);
        loop.run();

        assertThat(taken.get()).isNotEqualTo(pipe.ours());
        assertThat(ThisProcess.link("/proc/self/fd/" + taken.get()))
                .startsWith("pipe:")
                .isEqualTo(ThisProcess.link("/proc/self/fd/" + pipe.ours()));
    }

    @Test
    void aNameThatNobodyOffersFails() {
        assertThatIOException().isThrownBy(() -> DescriptorOffer.take(name, Duration.ofMinutes(1)));
    }

    @Test
    void theTakerDoesNotWaitForEver() {
        int listener = Sockets.listenOnName(name);
        assertThatIOException()
                .isThrownBy(() -> DescriptorOffer.take(name, Duration.ZERO))
                .withMessage("no answer came in time");
        Descriptors.close(listener);
    }
}
