package dev.muster.dvm;

/**
 * One of a DVM's hosts.
 *
 * @param used the slots that jobs hold
 * @param state a word in lower case, such as "up"
 */
public record DvmHost(String name, int slots, int used, String state) {}
