package dev.muster.stacks;

/**
 * One call on a stack. Ranks are merged where their frames are equal, so a frame holds no address and no name that differs
 * between hosts.
 *
 * @param function empty if it is not known
 * @param file the source file, or else the program or library, without its folder; it may be empty
 * @param line 0 if it is not known
 */
public record StackFrame(String function, String file, int line, Role role) {
    /** Whose code it is, which decides what is shown by default. */
    public enum Role {
        /** It runs before the program's own first function, and is left out. */
        STARTUP,
        PROGRAM,
        /** It is inside a library in which ranks wait for each other, such as MPI. Only the first such frame is shown. */
        COMMUNICATION
    }

    /** Returns a frame of the program's own code. */
    public static StackFrame of(String function, String file, int line) {
        return new StackFrame(function, file, line, Role.PROGRAM);
    }

    public StackFrame as(Role other) {
        return new StackFrame(function, file, line, other);
    }

    /** Such as "solve (grid.c:12)". */
    @Override
    public String toString() {
        String name = function.isEmpty() ? "??" : function;
        return file.isEmpty() ? name : name + " (" + file + (line > 0 ? ":" + line : "") + ")";
    }
}
