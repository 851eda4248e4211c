package dev.muster.rmcast;

import dev.muster.core.Bytes;

/**
 * A message as its receiver gets it.
 *
 * @param sender a member of the messenger
 * @param sequence counts the sender's messages on the channel, from 0
 */
public record Delivery(int channel, int sender, long sequence, int tag, Bytes body) {}
