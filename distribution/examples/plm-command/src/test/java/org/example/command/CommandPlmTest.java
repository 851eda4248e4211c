package org.example.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.plm.Plm;
import dev.muster.testkit.PlmContract;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** The launcher is env, which runs the daemon on this machine. */
class CommandPlmTest extends PlmContract {
    @Override
    protected Plm component() {
        machine().node().withParameter("plm_command_template", "env POD=%h");
        return new CommandPlm();
    }

    @Test
    void theLauncherIsToldTheHost() throws IOException {
        start(1, "echo $POD >pod");
        assertThat(awaitFile("pod")).isEqualTo("localhost\n");
    }
}
