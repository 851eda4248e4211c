package dev.muster.mca;

import dev.muster.core.Refusal;

/**
 * What is wrong with a plug-in.
 *
 * @param location its bundle's
 * @param reason a clause, for a warning
 * @param refusal for a run that cannot do without it
 */
public record PluginFault(String location, String reason, Refusal refusal) {}
