package dev.muster.posix.child;

/** What the {@link Guardian} runs. As a resource it would have each start search the JDK's modules and open the jar. */
final class GuardianScript {
    static final String TEXT = """
            # shellcheck shell=sh
            # Cleans up after a daemon that died without doing so itself. It reads what to look after from
            # standard input, and acts when that ends:
            #   + ID TENTHS   a session to end, with that many tenths of a second between SIGTERM and SIGKILL
            #   - ID          no longer
            #   f N PATH, r N a file or folder to remove, or no longer
            #   m NAME=VALUE  ranks with this variable are being started, so one may not be listed yet; empty when done
            #   g TENTHS      the grace of those ranks
            #   c N WORDS, w N a command to run when the sessions are gone, or no longer; the words are quoted
            trap '' HUP INT TERM USR1 USR2
            tenths=0 waited=0 mark='' last=-1

            while IFS= read -r order; do
              value=${order#? }
              case $order in
                +*) eval "session_${value% *}=${value#* }" ;;
                -*) unset "session_$value" ;;
                f*) eval "file_${value%% *}=\\${value#* }" ;;
                r*) unset "file_$value" ;;
                c*) last=${value%% *} && eval "command_$last=\\${value#* }" ;;
                w*) unset "command_$value" ;;
                g*) tenths=$value ;;
                m*) mark=$value ;;
              esac
            done

            # Sets $members to the living processes of the listed sessions, and $overdue to those whose grace is over.
            find_members() {
              members='' overdue=''
              for process in /proc/[0-9]*; do
                IFS= read -r stat <"$process/stat" || continue
                fields=${stat##*) }
                session=${fields#* * * }
                session=${session%% *}
                case $fields in Z*) continue ;; esac
                case $session in '' | *[!0-9]*) continue ;; esac
                grace=
                eval "grace=\\$session_$session"
                [ "$grace" ] || continue
                members="$members ${process#/proc/}"
                [ $((10 * grace)) -gt "$waited" ] || overdue="$overdue ${process#/proc/}"
              done
              [ "$members" ]
            }

            # shellcheck disable=SC2086 # $members is a list of numbers
            send() { kill -s "$1" $members; }

            kill_members() {
              tries=50
              while [ "$tries" -gt 0 ] && find_members; do
                send KILL
                sleep 0.1
                tries=$((tries - 1))
              done
            }

            # Sets $now in hundredths of a second. Counting sleeps would stretch the grace by each look through /proc.
            read_clock() {
              read -r now _ </proc/uptime
              now=${now%.*}${now#*.}
            }

            # A child that is being started shows the mark only once it has loaded its program.
            list_marked() {
              [ "$mark" ] || return
              sleep "$1"
              # shellcheck disable=SC2013 # these names hold no spaces
              for file in $(grep -lzxF -- "$mark" /proc/[0-9]*/environ); do
                file=${file#/proc/}
                eval "session_${file%/environ}=$tenths"
              done
              return 0
            }

            # Takes a folder, variables, "--", a limit in seconds, and a command. Any user could read variables among its arguments.
            # shellcheck disable=SC2317,SC2329 # it is called through eval
            run_command() (
              trap - HUP INT TERM USR1 USR2
              cd "$1" || :
              guardian_timeout=$(command -v timeout)
              unset GUARDIAN OLDPWD PATH
              while shift && [ "$1" != -- ]; do
                command export "${1?}"
              done
              shift
              exec "$guardian_timeout" -s KILL "$@"
            )

            list_marked 0.2
            if find_members; then
              send TERM
              send CONT
              read_clock
              began=$now
              while find_members && [ "$members" != "$overdue" ]; do
                # shellcheck disable=SC2086 # a list of numbers
                [ -z "$overdue" ] || kill -s KILL $overdue
                sleep 0.1
                read_clock
                waited=$((now - began))
              done
            fi
            kill_members
            list_marked 2 && kill_members
            # shellcheck disable=SC2034 # the quoted words use it
            newline='
            '
            while [ "$last" -ge 0 ]; do
              words=
              eval "words=\\$command_$last"
              [ -z "$words" ] || eval "run_command $words" </dev/null
              last=$((last - 1))
            done
            for name in $(set | sed -n 's/^\\(file_[0-9]*\\)=.*/\\1/p'); do
              eval "set -- \\"\\$@\\" \\"\\$$name\\""
            done
            # A rank may have made folders under a umask that shuts out their owner.
            rm -rf -- "$@" || { find "$@" -type d -exec chmod u+rwx {} \\; ; rm -rf -- "$@"; }
            """;

    private GuardianScript() {}
}
