package dev.muster.pmi.pmix.upcalls;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DynamicUpcallsTest {
    private static final String YIELD = "OMPI_MCA_mpi_yield_when_idle";

    @ParameterizedTest
    @CsvSource({"1, false, 1", "1, true, unset", "0, true, 0", "1 0, false, 0", "1 1, true, 1"})
    void anInfoKeyWinsAndACrowdedNodeDoesNotMakeChildrenYield(String values, boolean crowded, String expected) {
        List<Bytes> entries = Stream.of(values.split(" ", -1))
                .map(value -> Bytes.utf8(YIELD + "=" + value))
                .toList();
        assertThat(DynamicUpcalls.variables(entries, crowded).text(YIELD).orElse("unset"))
                .isEqualTo(expected);
    }
}
