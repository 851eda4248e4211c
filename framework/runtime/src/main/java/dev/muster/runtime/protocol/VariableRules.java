package dev.muster.runtime.protocol;

import dev.muster.core.Environment;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;

/**
 * What decides a program's variables besides those that the user set. A list has names with commas between them. A name that ends in
 * {@code *} stands for all that start so, and a list that starts with {@code ^} for all others.
 *
 * @param sent the list of the caller's variables that travel to other hosts
 * @param unset the list of the variables that no rank inherits
 * @param patterns variables whose values are patterns, to be filled in for each rank
 */
public record VariableRules(String sent, String unset, Environment patterns) {
    public static final String ALL = "*";

    /** All of the caller's variables travel. */
    public static VariableRules usual() {
        return new VariableRules(ALL, "", new Environment());
    }

    public static VariableRules read(WireReader in) {
        return new VariableRules(in.text(), in.text(), Environment.read(in));
    }

    public void write(WireWriter out) {
        patterns.write(out.text(sent).text(unset));
    }

    /** Returns the variables that are not unset. A list that takes all, or all others, leaves Muster's own and the MPI library's settings. */
    public Environment leftOf(Environment variables) {
        if (unset.isEmpty()) {
            return variables;
        }
        Environment left = without(unset, variables);
        return unset.equals(ALL) || unset.startsWith("^")
                ? left.setAll(select("MUSTER_*,OMPI_MCA_*", variables))
                : left;
    }

    /** Returns those of the variables that the list names. */
    public static Environment select(String list, Environment variables) {
        return without(list.startsWith("^") ? list.substring(1) : "^" + list, variables);
    }

    /** Returns those of the variables that the list does not name. */
    private static Environment without(String list, Environment variables) {
        boolean others = list.startsWith("^");
        String[] items = list.substring(others ? 1 : 0).split(",", -1);
        return variables.copy().removeIf(name -> matches(items, name) != others);
    }

    private static boolean matches(String[] items, String name) {
        for (String item : items) {
            if (item.endsWith(ALL) ? name.startsWith(item.substring(0, item.length() - 1)) : name.equals(item)) {
                return true;
            }
        }
        return false;
    }
}
