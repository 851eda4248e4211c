package dev.muster.grpcomm.shared;

import dev.muster.core.Bytes;

/** What a step sends, and what it does with each message that it receives. By default, all that is held is pooled. */
public class Flow {
    public static final Flow POOL = new Flow();

    static final Flow RESULT = new Flow() {
        @Override
        protected void take(Holdings held, Bytes message) {
            held.replaceWith(message);
        }
    };

    protected Flow() {}

    protected Bytes give(Holdings held) {
        return held.all();
    }

    protected void take(Holdings held, Bytes message) {
        held.add(message);
    }
}
