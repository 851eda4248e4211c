package dev.muster.routed.shared;

import dev.muster.core.Bytes;
import dev.muster.core.ProcessName;

/** Who a router's members are, and how to reach them. */
public interface Directory {
    /** For a daemon that speaks only to those that are connected to it. */
    Directory NONE = new Directory() {
        @Override
        public int size() {
            return 0;
        }

        @Override
        public Bytes contact(int member) {
            throw new IndexOutOfBoundsException(member);
        }

        @Override
        public String rack(int member) {
            throw new IndexOutOfBoundsException(member);
        }
    };

    int size();

    default ProcessName name(int member) {
        return ProcessName.daemon(member);
    }

    Bytes contact(int member);

    /** Empty if it has none. */
    String rack(int member);

    /** Whether the member is up, as far as is known here. */
    default boolean isPresent(int member) {
        return true;
    }

    /** Rises with each change of the routes. */
    default int era() {
        return 0;
    }
}
