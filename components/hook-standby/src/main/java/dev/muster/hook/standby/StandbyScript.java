package dev.muster.hook.standby;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a standby runs, and the orders that it takes. The program travels in a variable, which keeps the command line short. */
final class StandbyScript {
    static final String VARIABLE = "MUSTER_STANDBY";
    /** The rank's folder as it was given, which may be a link that later leads elsewhere. */
    static final String FOLDER_VARIABLE = "MUSTER_STANDBY_FOLDER";

    static final Bytes CHECK = Bytes.utf8("?");

    private static final String TEXT = """
            # Does the imports with which a script begins, and then waits for orders on descriptor 3, the rank's PMI socket:
            #   ?                    answer "ready" if no file has changed since it was read
            #   ! LENGTH VARIABLES   take these variables, and run the script
            # At any time it may say "warn TEXT", or "unfit REASON" after which it is killed.
            # Its own modules are loaded before the script's folder, which could hide them, is on the path.
            import os, sys
            main, arguments = sys.modules["__main__"], sys.argv[2:]
            packages = sys.argv[1].split(",")
            script_folder_counts = sys.path[0] == ""
            if script_folder_counts:
                del sys.path[0]
            import _ast, re
            from importlib.machinery import PathFinder, SourceFileLoader
            is_of_launch = re.compile(OF_LAUNCH).fullmatch
            module = arguments[1] if arguments[0] == "-m" else None
            folder = os.environ.pop("MUSTER_STANDBY_FOLDER")
            stamps = {}

            def say(line):
                os.write(3, line.replace("\\n", " ")[:1000].encode(errors="replace") + b"\\n")

            def receive(count):
                data = b""
                while len(data) < count:
                    data += os.read(3, count - len(data)) or os._exit(1)
                return data

            def unfit(reason):
                say("unfit " + reason)
                while True:
                    receive(1)

            def stamp(path):
                try:
                    status = os.stat(path)
                except OSError:
                    return None
                return status.st_ino if os.path.isdir(path) else (status.st_ino, status.st_size, status.st_mtime_ns)

            def imitate_python():
                "Sets what Python sets for a script or a module, and returns the files that it would run, in order."
                at = len(sys.orig_argv) - len(arguments)
                del sys.orig_argv[at - 3:at]
                sys.argv[:] = ["-m"] + arguments[2:] if module else arguments
                if script_folder_counts:
                    sys.path.insert(0, os.getcwd() if module else os.path.dirname(os.path.realpath(arguments[0])))
                if not module:
                    main.__file__ = os.path.join(os.getcwd(), arguments[0])
                    main.__cached__, main.__loader__ = None, SourceFileLoader("__main__", main.__file__)
                    return [main.__file__]
                files, folders = [], sys.path
                for name in module.split(".") + ["__main__"]:
                    spec = PathFinder.find_spec(name, folders) or unfit(f"the module {module} was not found")
                    files += [spec.origin] if spec.origin else []
                    if spec.submodule_search_locations is None:
                        break
                    folders = list(spec.submodule_search_locations)
                return files

            def parse(path):
                if not os.path.isfile(path):
                    unfit(f"{path} is no file")
                stamps[path] = stamp(path)
                with open(path, "rb") as file:
                    return compile(file.read(), path, "exec", _ast.PyCF_ONLY_AST)

            def imported_by(statement):
                if isinstance(statement, _ast.Import):
                    return [alias.name.partition(".")[0] for alias in statement.names]
                if isinstance(statement, _ast.ImportFrom) and statement.level == 0:
                    return [statement.module.partition(".")[0]]
                return []

            def may_run_early(statement):
                if isinstance(statement, _ast.Expr):
                    return isinstance(statement.value, _ast.Constant)
                names = imported_by(statement)
                return names and all(
                    name in packages or name in sys.stdlib_module_names and not PathFinder.find_spec(name, sys.path[:1])
                    for name in names)

            def import_early(trees):
                statements = [(path, statement) for path, tree in trees.items() for statement in tree.body]
                while statements and may_run_early(statements[0][1]):
                    path, statement = statements.pop(0)
                    exec(compile(_ast.Module([statement], []), path, "exec"), dict(vars(main)))
                late = [name for _, each in statements for name in imported_by(each) if name in packages and name not in sys.modules]
                useful = any(name in sys.modules for name in packages)
                if late:
                    path, statement = statements[0]
                    reason = f"line {statement.lineno} of {path} must run before the import of {late[0]}"
                    say("warn the standbys save less time, since " + reason) if useful else unfit(reason)
                elif not useful:
                    unfit("the script does not begin by importing " + " or ".join(packages))

            def open_files():
                links = ["/proc/self/fd/" + number for number in os.listdir("/proc/self/fd")]
                return {os.readlink(link) for link in links if os.path.islink(link)}

            def prepare():
                if sys.version_info < (3, 10):
                    unfit("standbys need Python 3.10 or later")
                stamps[folder] = stamp(folder) and stamp(".")
                trees = {path: parse(path) for path in imitate_python()}
                code = None if module else compile(trees[main.__file__], main.__file__, "exec")
                held, used, variables = open_files(), set(), type(os.environ)
                read = variables.__getitem__
                variables.__getitem__ = lambda self, name: used.add(os.fsdecode(name)) or read(self, name)
                import_early(trees)
                variables.__getitem__ = read
                for name in filter(is_of_launch, sorted(used | set(os.environ))):
                    unfit(f"an import uses {name}, which is new in each launch")
                for name in open_files() - held:
                    if name.startswith(("socket:", "/dev/nvidia", "/dev/kfd", "/dev/dri", "/dev/dxg")):
                        unfit("an import opens a GPU or a socket")
                # Asking a lazy module for an attribute would load it.
                loaded = [object.__getattribute__(each, "__dict__").get("__file__")
                          for each in list(sys.modules.values()) if issubclass(type(each), type(sys))]
                for path in [os.getcwd(), sys.executable] + [path for path in loaded if isinstance(path, str)]:
                    stamps.setdefault(path, stamp(path))
                return code

            try:
                code = prepare()
            except BaseException as error:
                unfit(f"a standby met {type(error).__name__}: {error}")
            while receive(1) == b"?":
                for path in stamps:
                    if stamp(path) != stamps[path]:
                        unfit(f"{path} has changed")
                say("ready")
            for entry in receive(int(receive(10))).split(b"\\0")[:-1]:
                name, _, value = entry.partition(b"=")
                os.environb[name] = value
            # What the finders know of the folders is as old as this process.
            sys.path_importer_cache.clear()

            try:
                if module:
                    import runpy
                    runpy._run_module_as_main(module)
                else:
                    exec(code, vars(main))
            except SystemExit:
                raise
            except BaseException as error:
                # Python reports the error and sets the status. This only leaves the standby's frames out.
                hook, frames = sys.excepthook, error.__traceback__.tb_next
                def report(kind, error, _):
                    sys.excepthook = hook
                    hook(kind, error.with_traceback(frames), frames)
                sys.excepthook = report
                raise
            """;

    private StandbyScript() {}

    /** {@code ofLaunch} matches the names of the variables that only {@link #run} gives. */
    static String text(Pattern ofLaunch) {
        return TEXT.replace("OF_LAUNCH", "r'" + ofLaunch.pattern() + "'");
    }

    /** These go before the script's name. */
    static List<Bytes> arguments(List<String> packages) {
        return Stream.of("-c", "exec(__import__('os').environ.pop('" + VARIABLE + "'),{})", String.join(",", packages))
                .map(Bytes::utf8)
                .toList();
    }

    static Bytes run(Environment variables) {
        Bytes entries = Bytes.join(variables.entries().stream()
                .map(entry -> entry.concat(Bytes.utf8("\0")))
                .toList());
        return Bytes.utf8(String.format(Locale.ROOT, "!%010d", entries.length()))
                .concat(entries);
    }
}
