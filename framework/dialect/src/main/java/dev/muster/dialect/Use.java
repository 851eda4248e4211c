package dev.muster.dialect;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.text.FileNames;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/** One option as it was typed, or one variable as it is set. */
@ProviderType
public interface Use {
    /** The option's spelling as its rule has it, or the variable's name. */
    String name();

    /** The values, byte for byte. A variable has one, which is never empty. */
    List<Bytes> values();

    /** The program among whose options it stands, from 0. That of a variable is 0. */
    int program();

    /** Returns the first value as text, in which the name of a file keeps its bytes. */
    default String text() {
        return text(0);
    }

    default String text(int index) {
        return FileNames.decode(values().get(index).toArray());
    }

    /** Reads the first value as a switch, or refuses. Any number but 0 is on. */
    default boolean isOn() {
        String text = text().strip().toLowerCase(Locale.ROOT);
        if (text.matches("-?[0-9]+")) {
            return !text.matches("-?0+");
        }
        boolean on = Set.of("yes", "y", "on", "true", "t", "enable", "enabled").contains(text);
        if (!on
                && !Set.of("no", "n", "off", "false", "f", "disable", "disabled")
                        .contains(text)) {
            throw new Refusal("'" + text() + "' is neither on nor off", "Give 1 or 0.");
        }
        return on;
    }
}
