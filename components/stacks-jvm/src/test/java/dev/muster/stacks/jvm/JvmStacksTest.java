package dev.muster.stacks.jvm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.stacks.Stacks;
import dev.muster.stacks.ThreadStack;
import dev.muster.testkit.StacksContract;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JvmStacksTest extends StacksContract {
    /** Copies its input. */
    public static final class EchoRank {
        private EchoRank() {}

        public static void main(String[] arguments) throws IOException {
            System.out.println();
            System.in.transferTo(System.out);
        }
    }

    @Override
    protected Stacks component() {
        return new JvmStacks();
    }

    @Override
    protected List<String> echoingCommand() {
        return java("-Xshare:auto");
    }

    private static List<String> java(String option) {
        return List.of(
                System.getProperty("java.home") + "/bin/java",
                option,
                "-cp",
                "target/test-classes",
                EchoRank.class.getName());
    }

    @Override
    protected String waitingFunction() {
        return "FileInputStream.readBytes";
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Xrs", "-XX:+DisableAttachMechanism"})
    void aJvmThatSigquitWouldHarmIsLeftAlone(String option) throws IOException {
        Process rank = start(java(option));
        assertThatThrownBy(() -> read(lookAt(rank))).hasMessageContaining(option);
        requireRunning(rank);
    }

    @Test
    void onlyTheLibrarysFramesBelowTheUsersLastAreFolded() throws IOException {
        List<ThreadStack> stacks = new JvmStacks().parse("""
                "Reference Handler" #9 [5] daemon prio=10 nid=5 waiting on condition
                \tat java.lang.ref.Reference.waitForReferencePendingList(java.base@25/Native Method)

                "worker" #21 [6] prio=5 nid=6 waiting on condition
                \tat jdk.internal.misc.Unsafe.park(java.base@25/Native Method)
                \t- parking to wait for  <0x01> (a java.lang.Object)
                \tat dev.muster.client.Job.receive(Job.java:9)
                \tat App.handle(App.java:4)
                \tat App$$Lambda/0x000000000a.run(Unknown Source)
                \tat dev.muster.client.Channel.deliver(Channel.java:7)
                \tat java.lang.Thread.run(java.base@25/Thread.java:1474)
                """, lookAt(start(List.of("sh", "-c", "echo; read line"))));
        assertThat(stacks.getFirst().frames())
                .map(frame -> frame.role() + " " + frame)
                .containsExactly(
                        "STARTUP java.lang.Thread.run (Thread.java:1474)",
                        "PROGRAM dev.muster.client.Channel.deliver (Channel.java:7)",
                        "PROGRAM App$$Lambda.run",
                        "PROGRAM App.handle (App.java:4)",
                        "COMMUNICATION dev.muster.client.Job.receive (Job.java:9)",
                        "COMMUNICATION jdk.internal.misc.Unsafe.park");
    }
}
