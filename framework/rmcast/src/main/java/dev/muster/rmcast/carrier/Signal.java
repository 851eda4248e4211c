package dev.muster.rmcast.carrier;

/** What ranks tell each other about a channel, over the reliable messenger. */
enum Signal {
    /** To the registry: I receive. */
    SUBSCRIBE,
    /** To the registry: I no longer do. */
    UNSUBSCRIBE,
    /** To the registry: I send. */
    ANNOUNCE,
    /** From a new registry: say again what you send and receive. */
    REGISTER_AGAIN,
    /** To the registry: that was all. */
    COUNTED,
    /** From the registry to a new receiver: wait for these to greet you. */
    SENDERS,
    /** From the registry to a sender: take on these. */
    RECEIVERS,
    /** To a receiver: your part of my stream begins here. */
    START,
    /** To a receiver: I have sent this much. That is how the loss of the last fragment shows. */
    POLL,
    /** To a receiver: my stream has failed. */
    BROKEN,
    /** To a sender: what I have, what I have taken, and what I miss. */
    STATUS,
    /** To a sender: wait for me no longer. */
    LEAVE
}
