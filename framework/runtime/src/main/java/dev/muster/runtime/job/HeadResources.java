package dev.muster.runtime.job;

import dev.muster.runtime.daemon.Daemon;
import dev.muster.runtime.fleet.Fleet;
import dev.muster.runtime.launch.InputBudget;
import dev.muster.runtime.launch.JobServices;
import dev.muster.runtime.placement.NameService;
import dev.muster.runtime.scheduling.SlotAllocator;

/** What the jobs of one head share. A job hands each part to the piece of itself that needs it. */
public record HeadResources(
        Daemon daemon,
        Fleet fleet,
        SlotAllocator slots,
        JobServices services,
        InputBudget inputBudget,
        NameService names,
        AllocationWatch allocation) {}
