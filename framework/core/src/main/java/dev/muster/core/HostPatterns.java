package dev.muster.core;

import java.util.ArrayList;
import java.util.List;

/** The text of a host list, which is checked and counted in full before any of it is expanded. */
final class HostPatterns {
    private static final int MAX_DIGITS = 18;
    private static final int MAX_NAME_LENGTH = 320;
    private static final int MAX_QUOTED = 200;
    private static final String FORM = "Write names and ascending ranges, such as a1,b[2,4-5],n[08-11].";

    private record Span(long low, long high, int width) {}

    /** Literal text, and the numbers in the brackets after it, if there are any. */
    private record Piece(String literal, List<Span> spans) {}

    private final String text;
    private final List<List<Piece>> patterns = new ArrayList<>();
    private int position;
    private long total;

    HostPatterns(String text) {
        this.text = text;
        while (position < text.length()) {
            if (isSeparator(text.charAt(position))) {
                position++;
            } else {
                patterns.add(pattern());
            }
        }
    }

    List<String> expand() {
        List<String> names = new ArrayList<>((int) total);
        for (List<Piece> pattern : patterns) {
            expand(pattern, 0, "", names);
        }
        return names;
    }

    private static void expand(List<Piece> pattern, int index, String start, List<String> names) {
        Piece piece = pattern.get(index);
        if (piece.spans.isEmpty()) {
            names.add(start + piece.literal);
        }
        for (Span span : piece.spans) {
            for (long number = span.low; number <= span.high; number++) {
                expand(pattern, index + 1, start + piece.literal + padded(number, span.width), names);
            }
        }
    }

    private List<Piece> pattern() {
        List<Piece> pieces = new ArrayList<>();
        long count = 1;
        int length = 0;
        Piece piece;
        do {
            piece = new Piece(literal(), spans());
            pieces.add(piece);
            long choices = 0;
            int digits = 0;
            for (Span span : piece.spans) {
                choices = withinLimit(choices + span.high - span.low + 1);
                digits = Math.max(digits, padded(span.high, span.width).length());
            }
            count = withinLimit(count * Math.max(1, choices));
            length += piece.literal.length() + digits;
            if (length > MAX_NAME_LENGTH) {
                throw refusal("has a name longer than the limit of " + MAX_NAME_LENGTH + " characters", FORM);
            }
        } while (!piece.spans.isEmpty());
        total = withinLimit(total + count);
        return pieces;
    }

    private String literal() {
        int start = position;
        while (position < text.length() && text.charAt(position) != '[' && !isSeparator(text.charAt(position))) {
            if (text.charAt(position++) == ']') {
                throw refusal("has a ']' with no '[' before it", FORM);
            }
        }
        return text.substring(start, position);
    }

    private List<Span> spans() {
        if (!text.startsWith("[", position)) {
            return List.of();
        }
        int close = text.indexOf(']', position);
        if (close < 0) {
            throw refusal("has a '[' that is never closed", FORM);
        }
        List<Span> spans = new ArrayList<>();
        for (String range : text.substring(position + 1, close).split(",", -1)) {
            int dash = range.indexOf('-');
            String low = (dash < 0 ? range : range.substring(0, dash)).strip();
            String high = range.substring(dash + 1).strip();
            if (!isNumber(low) || !isNumber(high)) {
                throw refusal("has something in brackets that is no number of up to " + MAX_DIGITS + " digits", FORM);
            }
            Span span = new Span(Long.parseLong(low), Long.parseLong(high), low.length());
            if (span.low > span.high) {
                throw refusal("has the range " + low + "-" + high + ", which runs backwards", FORM);
            }
            spans.add(span);
        }
        position = close + 1;
        return spans;
    }

    private long withinLimit(long count) {
        if (count > HostList.MAX_NAMES) {
            throw refusal("stands for more than the limit of " + HostList.MAX_NAMES + " names", "Check its ranges.");
        }
        return count;
    }

    private Refusal refusal(String problem, String remedy) {
        String quoted = text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text;
        return new Refusal("the host list '" + quoted + "' " + problem, remedy);
    }

    private static boolean isSeparator(char c) {
        return c == ',' || Character.isWhitespace(c);
    }

    static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    static boolean isNumber(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (!isDigit(text.charAt(i))) {
                return false;
            }
        }
        return !text.isEmpty() && text.length() <= MAX_DIGITS;
    }

    static String padded(long number, int width) {
        String digits = Long.toString(number);
        return "0".repeat(Math.max(0, width - digits.length())) + digits;
    }
}
