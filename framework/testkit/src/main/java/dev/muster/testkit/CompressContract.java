package dev.muster.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.compress.Compress;
import dev.muster.core.Provides;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every compress component must do. */
public abstract class CompressContract {
    protected CompressContract() {}

    protected abstract Compress component();

    protected final byte[] pack(byte[] original) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        Random random = new Random(1);
        try (OutputStream out = component().pack(new TestNode(0, new VirtualLoop()), packed)) {
            for (int at = 0, count; at < original.length; at += count) {
                count = Math.min(random.nextInt(300_000), original.length - at);
                out.write(original, at, count);
            }
        }
        return packed.toByteArray();
    }

    protected final byte[] unpack(byte[] packed) throws IOException {
        try (InputStream in = component().unpack(new ByteArrayInputStream(packed))) {
            return in.readAllBytes();
        }
    }

    private boolean packs() {
        return !component().name().equals(Compress.NONE);
    }

    @Test
    final void goesByTheNameThatItProvides() {
        assertThat(component().name())
                .isEqualTo(requireNonNull(component().getClass().getAnnotation(Provides.class))
                        .name());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 131_072, 131_073, 1_000_000})
    final void givesBackWhatItWasGiven(int size) throws IOException {
        byte[] original = new byte[size];
        assertThat(unpack(pack(original))).isEqualTo(original);
        new Random(size).nextBytes(original);
        assertThat(unpack(pack(original))).isEqualTo(original);
    }

    @Test
    final void shrinksWhatRepeatsUnlessItIsNone() throws IOException {
        assertThat(pack(new byte[1_000_000]).length < 10_000).isEqualTo(packs());
    }

    @Test
    final void noticesDataThatIsCutShort() throws IOException {
        byte[] packed = pack("a line of text\n".repeat(1000).getBytes(UTF_8));
        for (int length : new int[] {0, packed.length / 2, packed.length - 1}) {
            byte[] cut = Arrays.copyOf(packed, length);
            if (packs()) {
                assertThatThrownBy(() -> unpack(cut)).isInstanceOf(IOException.class);
            } else {
                assertThat(unpack(cut)).isEqualTo(cut);
            }
        }
    }

    @Test
    final void closesTheStreamBeneathAndPassesOnItsFailure() {
        OutputStream full = new ByteArrayOutputStream() {
            @Override
            public void close() throws IOException {
                throw new IOException("No space left on device");
            }
        };
        assertThatThrownBy(() -> component()
                        .pack(new TestNode(0, new VirtualLoop()), full)
                        .close())
                .hasMessageContaining("No space");
    }
}
