package dev.muster.installed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.security.GeneralSecurityException;
import java.security.Security;
import java.util.Locale;
import java.util.Properties;
import javax.crypto.Mac;
import javax.crypto.MacSpi;

/** What the start-up cache's classes call instead of slow ways to the same answers. See dist.Rewrites and dist.Skips. */
public final class Shortcuts {
    private static volatile boolean builtInOnly;

    private Shortcuts() {}

    /** The content has one character for each byte. */
    public static InputStream stream(String content) {
        return new ByteArrayInputStream(content.getBytes(ISO_8859_1));
    }

    public static Properties properties(String content) throws IOException {
        Properties properties = new Properties();
        properties.load(new StringReader(content));
        return properties;
    }

    public static String format(String format, Object[] arguments) {
        return String.format((Locale) null, format, arguments);
    }

    /**
     * The JDK's own HMAC, which {@link Mac#getInstance} would find too, after setting up four providers that Muster has no
     * use for. A JDK whose site has put another provider first, as FIPS mode does, gets to choose.
     */
    public static Mac mac(String algorithm) throws GeneralSecurityException {
        if ("SUN".equals(Security.getProperty("security.provider.1"))
                && "SunJCE".equals(Security.getProperty("security.provider.5"))) {
            try {
                Class<?> type = Class.forName("com.sun.crypto.provider.HmacCore$" + algorithm);
                return new Mac((MacSpi) type.getConstructor().newInstance(), null, algorithm) {};
            } catch (ReflectiveOperationException e) {
                // A later JDK may keep it elsewhere.
            }
        }
        return Mac.getInstance(algorithm);
    }

    /** Whether the Felix that was started last is to have no plug-in. */
    public static boolean isBuiltInOnly() {
        return builtInOnly;
    }

    static void setBuiltInOnly(boolean only) {
        builtInOnly = only;
    }
}
