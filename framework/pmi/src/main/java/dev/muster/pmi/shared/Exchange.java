package dev.muster.pmi.shared;

import dev.muster.core.Bytes;

/** What the nodes tell each other at a barrier. */
public interface Exchange {
    /** Called when all local ranks have come. */
    Bytes contribute();

    /** Called with each node's contribution, before any rank leaves. */
    void receive(Bytes contribution);
}
