package dev.muster.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Level;
import dev.muster.runtime.binding.BindTo;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.placement.PlacementRequest;
import java.util.List;
import java.util.Map;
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
            --bind-to none                               | NODE    | 0 | 0 |      | CORE     | none
            --bind-to :if-fits --bind-to core            | NODE    | 0 | 0 |      | CORE     | core:if-fits
            --map-by socket:PE=2 --rank-by numa          | PACKAGE | 0 | 2 | NUMA | CORE     | ''
            --map-by :PE=2:HWTCPUS --bind-to none        | NODE    | 0 | 2 |      | HWTHREAD | none
            --map-by ppr:3:numa --bind-to hwthread       | NUMA    | 3 | 0 |      | HWTHREAD | hwthread
            --map-by :CORECPUS --bind-to hwthread        | NODE    | 0 | 0 |      | CORE     | hwthread
            --bind-to hwthread:2                         | NODE    | 0 | 0 |      | CORE     | hwthread:2
            -npersocket 2                                | PACKAGE | 2 | 0 |      | CORE     | socket
            -N 4 --map-by package --rank-by node         | PACKAGE | 0 | 0 |      | CORE     | ''
            """)
    void binds(
            String arguments,
            Level spread,
            int perPart,
            int cpus,
            @Nullable Level numbering,
            Level cpu,
            String bindTo) {
        assertThat(request(arguments).binding())
                .isEqualTo(new Binding(
                        spread,
                        perPart,
                        cpus,
                        Optional.ofNullable(numbering),
                        cpu,
                        "",
                        false,
                        BindTo.parse(bindTo),
                        List.of(),
                        Map.of()));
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
            --bind-to none --bind-to core           | both 'none' and 'core'
            --bind-to user:0,,1                     | commas between the ranks
            --bind-to user:3-1                      | commas between the ranks
            --bind-to core:0                        | from 1 to
            --bind-to share:2                       | A count follows only
            --bind-to :max-ranks=2                  | follows what to bind to
            --bind-to core:across=rack              | Give across= one of
            --cpu-set 1-                            | Give cores such as
            --map-by :HWTCPUS:CORECPUS              | HWTCPUS contradicts
            --rank-by rack                          | one of slot, node
            --map-by slot:PE=0                      | from 1 to
            --map-by slot:PE=2 --bind-to socket     | PE=2 contradicts
            --map-by slot:PE=2 --map-by :PE=3       | PE=3 contradicts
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
