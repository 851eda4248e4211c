package dev.muster.dialect;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import java.util.Map;
import java.util.TreeSet;

/** Writes the values of {@code --tag-format}, {@code --stdout-file} and {@code --rank-env}, which have fields in braces. */
public final class Patterns {
    private Patterns() {}

    /** Returns the pattern that stands for just this text. */
    public static Bytes quote(Bytes text) {
        return Bytes.latin1(text.toLatin1().replace("{", "{{"));
    }

    /**
     * Translates a pattern with codes such as {@code %r}, or refuses. {@code %%} is a percent sign.
     *
     * @param fields what each code stands for, such as <code>{rank}</code> for "%r"
     */
    public static Bytes fromPercentCodes(Bytes pattern, Map<String, String> fields) {
        String text = quote(pattern).toLatin1();
        StringBuilder translated = new StringBuilder();
        int from = 0;
        for (int at = text.indexOf('%'); at >= 0; at = text.indexOf('%', from)) {
            String code = text.substring(at, Math.min(at + 2, text.length()));
            String field = code.equals("%%") ? "%" : fields.get(code);
            if (field == null) {
                throw new Refusal(
                        "'" + Bytes.latin1(code) + "' stands for nothing here",
                        "Use " + String.join(", ", new TreeSet<>(fields.keySet())) + ", or %% for a percent sign.");
            }
            translated.append(text, from, at).append(field);
            from = at + 2;
        }
        return Bytes.latin1(translated.append(text.substring(from)).toString());
    }
}
