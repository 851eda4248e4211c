package dev.muster.server.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;

/** The report as one page, whose script draws it from the same JSON. */
final class ReportPage {
    private static final String PLACE = "@REPORT@";

    private ReportPage() {}

    static boolean isWanted(Bytes name) {
        return name.toLatin1().toLowerCase(Locale.ROOT).endsWith(".html");
    }

    /** In JSON a "<" occurs only in strings. Escaped there, it can neither end the element nor begin a comment. */
    static String around(String json) {
        try (InputStream page = requireNonNull(ReportPage.class.getResourceAsStream("report.html"))) {
            return new String(page.readAllBytes(), UTF_8).replace(PLACE, json.replace("<", "\\u003c"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
