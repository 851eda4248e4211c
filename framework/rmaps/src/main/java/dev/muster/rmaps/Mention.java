package dev.muster.rmaps;

/**
 * One line of a hostfile, or one name of a list or an allocation.
 *
 * @param host its number among the program's hosts
 * @param name as it is written there
 * @param count 1 if it gives none
 */
public record Mention(int host, String name, int count) {}
