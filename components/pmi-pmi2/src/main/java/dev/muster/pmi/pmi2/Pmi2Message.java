package dev.muster.pmi.pmi2;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message of PMI-2: its length in six characters, then {@code NAME=VALUE;} fields, with {@code ;;} for a semicolon. */
final class Pmi2Message {
    static final int HEADER_BYTES = 6;

    private final StringBuilder body = new StringBuilder();

    /** Starts the response to a request. A client with threads tells its responses apart by {@code thrid}. */
    static Pmi2Message responseTo(Map<String, String> request) {
        Pmi2Message response = new Pmi2Message().with("cmd", request.get("cmd") + "-response");
        String thread = request.get("thrid");
        return thread == null ? response : response.with("thrid", thread);
    }

    /** Returns the fields in order, or null if the body is not a list of them. */
    static @Nullable List<Map.Entry<String, String>> fields(String body) {
        List<Map.Entry<String, String>> fields = new ArrayList<>();
        int start = 0;
        while (start < body.length()) {
            int equals = body.indexOf('=', start);
            int end = body.indexOf(';', start);
            if (equals < 0 || end < equals) {
                return null;
            }
            while (body.startsWith(";;", end)) {
                end = body.indexOf(';', end + 2);
            }
            if (end < 0) {
                return null;
            }
            fields.add(Map.entry(
                    body.substring(start, equals),
                    body.substring(equals + 1, end).replace(";;", ";")));
            start = end + 1;
        }
        return fields;
    }

    Pmi2Message with(String name, String value) {
        body.append(name).append('=').append(value.replace(";", ";;")).append(';');
        return this;
    }

    Pmi2Message with(String name, int value) {
        return with(name, Integer.toString(value));
    }

    Pmi2Message withFound(@Nullable String value) {
        return value == null ? with("found", "FALSE") : with("found", "TRUE").with("value", value);
    }

    String succeeded() {
        return with("rc", 0).framed();
    }

    String failed(String reason) {
        return with("rc", 1).with("errmsg", reason).framed();
    }

    private String framed() {
        String length = Integer.toString(body.length());
        return length + " ".repeat(HEADER_BYTES - length.length()) + body;
    }
}
