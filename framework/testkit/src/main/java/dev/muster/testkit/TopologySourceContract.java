package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Device;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import dev.muster.topology.TopologyQuery;
import dev.muster.topology.TopologySource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What every topology component must do. Set the parameters with which it has a topology on {@code machine().node()}, before each test. */
public abstract class TopologySourceContract extends EdgeContract {
    protected TopologySourceContract() {}

    protected abstract TopologySource component();

    /** Returns the topology for a job that has these variables, or throws the component's refusal. */
    protected final Topology read(Environment variables) {
        List<Topology> found = new ArrayList<>();
        List<Refusal> failed = new ArrayList<>();
        complete(done -> {
            Optional<Runnable> stop = component()
                    .read(
                            node(),
                            TopologyQuery.of(variables, "/", "true"),
                            machine -> {
                                found.add(machine);
                                done.run();
                            },
                            refusal -> {
                                failed.add(refusal);
                                done.run();
                            });
            assertThat(stop).as("the reading").isPresent();
            assertThat(found.size() + failed.size())
                    .as("answers before read has returned")
                    .isZero();
        });
        if (!failed.isEmpty()) {
            throw failed.getFirst();
        }
        return found.getFirst();
    }

    @Test
    final void givesAFullTopologyInWhichNoCoreIsInTwoSockets() {
        Topology machine = read(new Environment());
        assertThat(machine.isFull()).isTrue();
        assertThat(machine.cpus().size())
                .isPositive()
                .isEqualTo(machine.threads().size());
        assertThat(machine.parts(Level.CORE))
                .allSatisfy(core -> assertThat(core.count(Level.PACKAGE)).isOne());
    }

    @Test
    final void eachDeviceIsNearSomeCpuAndIsListedOnce() {
        Topology machine = read(new Environment());
        List<Device> devices = new ArrayList<>(machine.gpus());
        devices.addAll(machine.nics());
        assertThat(devices).extracting(Device::nearCpus).doesNotContain(Ranges.NONE);
        assertThat(devices).extracting(Device::toString).doesNotHaveDuplicates();
    }

    @Test
    final void givesTheSameAgain() {
        Topology first = read(new Environment());
        Topology second = read(new Environment());
        assertThat(second.threads()).isEqualTo(first.threads());
        assertThat(second.gpus()).hasToString(first.gpus().toString());
    }
}
