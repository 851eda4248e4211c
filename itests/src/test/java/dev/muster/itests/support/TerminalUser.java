package dev.muster.itests.support;

import static org.assertj.core.api.Assertions.assertThat;

/** Someone who types at an interactive shell, with job control, on a real pseudo-terminal. */
public final class TerminalUser {
    public static final String CTRL_C = "<\003";
    public static final String CTRL_D = "<\004";
    public static final String CTRL_Z = "<\032";

    private TerminalUser() {}

    /** The steps are those of itests/programs/terminal.py. */
    public static void play(Muster muster, String... steps) {
        StringBuilder script = new StringBuilder("exec $PYTHON \"$DRIVER\"");
        for (String step : steps) {
            script.append(" '").append(step.replace("'", "'\\''")).append('\'');
        }
        assertThat(muster.env("DRIVER", Muster.ROOT.resolve("itests/programs/terminal.py"))
                        .env("PYTHON", Needs.file("/usr/bin/python3"))
                        .shell(script.toString())
                        .success())
                .isEmpty();
    }
}
