package dev.muster.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Level;
import dev.muster.runtime.placement.Binding;
import dev.muster.runtime.placement.PlacementRequest;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementOptionsTest {
    static PlacementRequest request(String arguments) {
        List<Bytes> words = Stream.of(arguments.split(" ")).map(Bytes::utf8).toList();
        return PlacementOptions.request(JobLine.parse("map", List.of(), words).lines());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --bind-to none                               | NODE    | 0 | 0 |         | NODE     | false
            --bind-to CORE:overload-allowed,if-supported | NODE    | 0 | 0 |         | CORE     | true
            -bind-to-core --map-by core --oversubscribe  | CORE    | 0 | 0 |         | CORE     | true
            --map-by socket:PE=2 --rank-by numa          | PACKAGE | 0 | 2 | NUMA    |          | false
            -cpus-per-proc 2 --bind-to none              | NODE    | 0 | 2 |         | NODE     | false
            --map-by ppr:3:numa --bind-to hwthread       | NUMA    | 3 | 0 |         | HWTHREAD | false
            -npersocket 2                                | PACKAGE | 2 | 0 |         | PACKAGE  | false
            -N 4 --map-by package --rank-by node         | PACKAGE | 0 | 0 |         |          | false
            """)
    void binds(
            String arguments,
            Level spread,
            int perPart,
            int cpus,
            @Nullable Level numbering,
            @Nullable Level target,
            boolean overload) {
        assertThat(request(arguments).binding())
                .isEqualTo(new Binding(
                        spread, perPart, cpus, Optional.ofNullable(numbering), Optional.ofNullable(target), overload));
    }

    @Test
    void keepsTheLettersOfAPath() {
        assertThat(request("--map-by Rankfile:FILE=My,Ranks:NOLOCAL").policy().file())
                .contains("My,Ranks");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --bind-to rack                          | one of none, hwthread
            --bind-to core:tight                    | :overload-allowed
            --bind-to none -bind-to-core            | -bind-to-core contradicts --bind-to none
            --rank-by rack                          | one of slot, node
            --map-by slot:PE=0                      | from 1 to
            --map-by slot:PE=2 --bind-to socket     | PE=2 contradicts
            --map-by slot:PE=2 -cpus-per-rank 3     | PE=2 contradicts
            --map-by :NOOVERSUBSCRIBE -oversubscribe | contradicts NOOVERSUBSCRIBE
            --map-by ppr:x:node                     | cannot be 'x'
            --map-by node --map-by slot             | given as both
            -N 2 -ppn 2                             | -ppn contradicts
            -N 2 --map-by ppr:1:node                | -N contradicts
            -rf r --map-by node                     | --rankfile contradicts
            -rf r --rank-by node                    | contradicts the rankfile
            """)
    void refuses(String arguments, String reason) {
        assertThatThrownBy(() -> request(arguments)).isInstanceOf(Refusal.class).hasMessageContaining(reason);
    }
}
