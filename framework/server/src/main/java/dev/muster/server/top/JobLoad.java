package dev.muster.server.top;

import java.util.List;

/**
 * One look at a job.
 *
 * @param command empty if its head does not answer, and then the seconds are not known either
 * @param note empty if there is nothing to say
 * @param ranks in order, those of spawned jobs last
 */
public record JobLoad(String job, String state, long seconds, String command, String note, List<RankLoad> ranks) {}
