package org.example.command;

import dev.muster.plm.Plm;
import dev.muster.testkit.PlmContract;

/** The launcher returns at once, and leaves the daemon running on this machine. */
class WithoutInputTest extends PlmContract {
    @Override
    protected Plm component() {
        machine()
                .node()
                .withParameter("plm_command_template", "env POD=%h setsid -f sh -c %c")
                .withParameter("plm_command_shared_folder", folder.toString());
        return new CommandPlm();
    }
}
