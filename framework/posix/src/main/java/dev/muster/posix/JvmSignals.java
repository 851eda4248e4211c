package dev.muster.posix;

import java.lang.reflect.Proxy;

/** The JDK's only way to handle signals. It goes by reflection, because the compiler's warning cannot be suppressed. */
public final class JvmSignals {
    private JvmSignals() {}

    /** Runs the action on a new thread at each signal of that name, such as "INT". */
    public static void handle(String name, Runnable action) {
        install(name, handler(action));
    }

    /** The start-up cache has a lambda of {@link #handled} in its place. */
    private static Object handler(Runnable action) {
        return Proxy.newProxyInstance(
                ClassLoader.getSystemClassLoader(),
                new Class<?>[] {type("SignalHandler")},
                (_, _, signal) -> handled(action, signal));
    }

    private static boolean handled(Runnable action, Object unusedSignal) {
        action.run();
        return true;
    }

    public static void ignore(String name) {
        try {
            install(name, type("SignalHandler").getField("SIG_IGN").get(null));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot ignore SIG" + name, e);
        }
    }

    private static void install(String name, Object handler) {
        try {
            Class<?> signal = type("Signal");
            signal.getMethod("handle", signal, type("SignalHandler"))
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot handle SIG" + name, e);
        }
    }

    private static Class<?> type(String name) {
        try {
            return Class.forName("sun.misc." + name);
        } catch (ClassNotFoundException e) {
            throw new LinkageError("this Java cannot handle signals", e);
        }
    }
}
