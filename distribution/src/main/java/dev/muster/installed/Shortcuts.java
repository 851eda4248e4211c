package dev.muster.installed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What the start-up cache's Felix calls instead of slow ways to the same answers. See dist.FelixPatch. */
public final class Shortcuts {
    private static volatile boolean builtInOnly;

    private Shortcuts() {}

    /** The content has one character for each byte. */
    public static InputStream stream(String content) {
        return new ByteArrayInputStream(content.getBytes(ISO_8859_1));
    }

    public static String format(String format, Object[] arguments) {
        return String.format((Locale) null, format, arguments);
    }

    /** Gives a class of the boot class path the loader that it would have on the class path, which also finds it. */
    public static @Nullable ClassLoader loaderOf(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null && !type.getModule().isNamed() ? ClassLoader.getSystemClassLoader() : loader;
    }

    /** Whether the Felix that was started last is to have no plug-in. */
    public static boolean isBuiltInOnly() {
        return builtInOnly;
    }

    public static void setBuiltInOnly(boolean only) {
        builtInOnly = only;
    }
}
