package org.example.aprun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.dialect.Dialect;
import dev.muster.testkit.DialectContract;
import dev.muster.testkit.TestCommandLine;
import org.junit.jupiter.api.Test;

/** The contract's tests are inherited. */
class AprunDialectTest extends DialectContract {
    @Override
    protected Dialect component() {
        return new AprunDialect();
    }

    @Test
    void translatesALine() {
        assertThat(commandLine().translate("-n 8 -N 4 -b -cc numa_node -e A=1 ./solver input"))
                .isEqualTo("-n 8 --ppn 4 --bind-to numa -x A=1 ./solver input");
    }

    @Test
    void aProgramWithoutACountHasOneRank() {
        assertThat(commandLine().translate("./master : -n 3 ./worker")).isEqualTo("-n 1 ./master : -n 3 ./worker");
    }

    @Test
    void refusesABindingThatItDoesNotKnow() {
        assertThatThrownBy(() -> commandLine().translate("-cc 0-3 ./solver"))
                .hasMessageContainingAll("-cc 0-3", "Give cpu, numa_node or none.");
    }

    @Test
    void itsVariablesCountThoughItIsNotChosen() {
        TestCommandLine line = commandLine().unchosen();
        assertThatThrownBy(() -> line.withVariable("APRUN_XFER_LIMITS", "1").translate("./solver"))
                .hasMessageContaining("APRUN_XFER_LIMITS=1");
        assertThat(line.withVariable("APRUN_XFER_LIMITS", "0").translate("./solver"))
                .isEqualTo("./solver");
    }
}
