package dev.muster.topology;

import dev.muster.core.Ranges;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.w3c.dom.Element;
import org.w3c.dom.Node;

/** An element of hwloc's XML. An attribute that is malformed throws {@link IllegalArgumentException}. */
record HwlocObject(Element element) {
    /** Far more than any kernel numbers. */
    static final int MOST_CPUS = 1 << 16;

    String text(String attribute) {
        return element.getAttribute(attribute);
    }

    String type() {
        return text("type");
    }

    long number(String attribute, long absent) {
        String text = text(attribute);
        try {
            return text.isEmpty() ? absent : Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw malformed(attribute);
        }
    }

    /** The kernel's number for a CPU or a NUMA node. */
    int osIndex() {
        long index = number("os_index", -1);
        if (index < 0 || index >= MOST_CPUS) {
            throw malformed("os_index");
        }
        return (int) index;
    }

    /** Reads 32-bit words with the highest first. An empty word is 0, and {@code 0xf...f} stands for all higher bits. */
    Ranges set(String attribute) {
        String[] words = text(attribute).split(",", -1);
        if (words.length > MOST_CPUS / 32) {
            throw malformed(attribute);
        }
        BitSet bits = new BitSet();
        for (int i = 0; i < words.length; i++) {
            int lowest = 32 * (words.length - 1 - i);
            if (i == 0 && words[i].equals("0xf...f")) {
                bits.set(lowest, MOST_CPUS);
            } else if (!words[i].isEmpty()) {
                try {
                    int word = Integer.parseUnsignedInt(words[i].substring(words[i].startsWith("0x") ? 2 : 0), 16);
                    for (; word != 0; word &= word - 1) {
                        bits.set(lowest + Integer.numberOfTrailingZeros(word));
                    }
                } catch (NumberFormatException e) {
                    throw malformed(attribute);
                }
            }
        }
        return Ranges.of(bits.stream().toArray());
    }

    /** Returns the set, or all numbers if it is not given. */
    Ranges setOrAll(String attribute) {
        return text(attribute).isEmpty() ? Ranges.below(MOST_CPUS) : set(attribute);
    }

    List<HwlocObject> children(String tag) {
        List<HwlocObject> children = new ArrayList<>();
        for (Node child = element.getFirstChild(); child != null; child = child.getNextSibling()) {
            if (child instanceof Element found && found.getTagName().equals(tag)) {
                children.add(new HwlocObject(found));
            }
        }
        return children;
    }

    /** Returns the first of these notes that it has, or "". */
    String info(String... names) {
        for (HwlocObject info : children("info")) {
            if (List.of(names).contains(info.text("name"))) {
                return info.text("value");
            }
        }
        return "";
    }

    IllegalArgumentException malformed(String attribute) {
        String text = text(attribute);
        return new IllegalArgumentException(
                "the " + attribute + " of " + (type().isEmpty() ? "an element" : "a " + type()) + " is '"
                        + (text.length() > 60 ? text.substring(0, 60) + "..." : text) + "'");
    }
}
