package dev.muster.cli.dialect;

import dev.muster.cli.options.JobOptions;
import dev.muster.core.Bytes;
import dev.muster.core.Component;
import dev.muster.core.Environment;
import dev.muster.core.Provides;
import dev.muster.dialect.ShellWords;
import dev.muster.dialect.Watches;
import dev.muster.dialect.hydra.HydraDialect;
import dev.muster.dialect.intel.IntelDialect;
import dev.muster.dialect.ompi.OmpiDialect;
import dev.muster.dialect.pals.PalsDialect;
import dev.muster.dialect.torchrun.TorchrunDialect;
import dev.muster.errmgr.carryon.ContinueErrmgr;
import dev.muster.iof.console.ConsoleIof;
import dev.muster.iof.files.FilesIof;
import dev.muster.mca.Catalog;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.Setting;
import dev.muster.oob.tcp.TcpOob;
import dev.muster.plm.slurm.SlurmPlm;
import dev.muster.plm.ssh.SshPlm;
import dev.muster.ras.hosts.HostsRas;
import dev.muster.server.job.Caller;
import dev.muster.server.job.JobOrigin;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads command lines as {@code muster map} does, with the real dialects. A "$DIR" in any text stands for the test's folder. */
final class TypedLine implements Catalog {
    final Environment environment = new Environment();
    final List<Setting> standing = new ArrayList<>();
    final List<String> loaded = new ArrayList<>();

    private final Map<ComponentInfo, Component> components = new LinkedHashMap<>();
    private final Path folder;

    /** With the built-in dialects. */
    TypedLine(Path folder) {
        this(
                folder,
                new OmpiDialect(),
                new HydraDialect(),
                new IntelDialect(),
                new PalsDialect(),
                new TorchrunDialect());
    }

    TypedLine(Path folder, Component... dialects) {
        this.folder = folder;
        List<Component> all = new ArrayList<>(List.of(dialects));
        all.addAll(List.of(
                new HostsRas(),
                new SshPlm(),
                new SlurmPlm(),
                new TcpOob(),
                new ConsoleIof(),
                new FilesIof(),
                new ContinueErrmgr()));
        for (Component component : all) {
            Provides provides = component.getClass().getAnnotation(Provides.class);
            Watches watches = component.getClass().getAnnotation(Watches.class);
            List<String> watched = watches == null
                    ? List.of()
                    : Stream.concat(Stream.of(watches.prefixes()), Stream.of(watches.except()))
                            .toList();
            components.put(
                    new ComponentInfo(provides.framework(), provides.name(), provides.priority(), "", "", "", watched),
                    component);
        }
    }

    /** Takes words of the form NAME=VALUE, as a shell would. */
    TypedLine variables(String assignments) {
        environment.setAll(Environment.of(words(assignments)));
        return this;
    }

    TypedLine file(String name, String content) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            Files.writeString(folder.resolve(name), content.replace("$DIR", folder.toString()));
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<Bytes> words(String line) {
        return ShellWords.split(
                Bytes.utf8(line.replace("$DIR", folder.toString())).toLatin1());
    }

    JobOrigin origin() {
        return new JobOrigin(Caller.SELF, environment, () -> this, standing, _ -> {
            throw new UnsupportedOperationException();
        });
    }

    LineReader reader() {
        return new LineReader(origin());
    }

    ReadLine read(List<String> arguments) {
        return reader().job(
                        "map",
                        List.of(LineReader.EXPLAIN, JobOptions.DVM),
                        arguments.stream().map(Bytes::utf8).toList());
    }

    /** Splits the line as a shell would. */
    ReadLine read(String line) {
        return reader().job("map", List.of(LineReader.EXPLAIN, JobOptions.DVM), words(line));
    }

    /** Returns the same job in Muster's own options. */
    String translate(String line) {
        return read("--explain " + line)
                .explanation()
                .command()
                .replaceFirst("^muster run( --mca dialect \\^\\S+)? ?", "")
                .replace(folder.toString(), "$DIR");
    }

    @Override
    public List<ComponentInfo> components() {
        return List.copyOf(components.keySet());
    }

    @Override
    public Component load(ComponentInfo component) {
        loaded.add(component.fullName());
        return components.get(component);
    }
}
