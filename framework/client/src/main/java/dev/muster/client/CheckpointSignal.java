package dev.muster.client;

import dev.muster.core.Refusal;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Objects;

/** Catches a signal. The JDK's only way to do so is exported for the purpose, but javac warns of code that names it. */
final class CheckpointSignal {
    static final String VARIABLE = "MUSTER_CHECKPOINT_SIGNAL";

    private CheckpointSignal() {}

    static void handle(String name, Runnable action) {
        // The JVM would hand this one over, although it suspends its threads with it.
        if (name.equals("USR2")) {
            throw unusable(name, "the JVM needs it");
        }
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance(name),
                            MethodHandleProxies.asInterfaceInstance(
                                    handler, MethodHandles.dropArguments(run, 0, signal)));
        } catch (ClassNotFoundException e) {
            throw new Refusal(
                    "this Java runtime cannot catch the checkpoint signal", "Add the module jdk.unsupported to it.");
        } catch (ReflectiveOperationException e) {
            throw unusable(
                    name,
                    String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()));
        }
    }

    private static Refusal unusable(String name, String why) {
        return new Refusal(
                "a Java rank cannot catch " + VARIABLE + " '" + name + "': " + why,
                "Have checkpoints asked for by another signal, such as USR1.");
    }
}
