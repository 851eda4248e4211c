# shellcheck shell=sh
# Cleans up after a daemon that died without doing so itself. It reads what to look after from
# standard input, and acts when that ends:
#   + ID, - ID    a session to end, or no longer
#   f N PATH, r N a file or folder to remove, or no longer
#   g TENTHS      tenths of a second between SIGTERM and SIGKILL
#   m NAME=VALUE  ranks with this variable are being started, so one may not be listed yet; empty when done
trap '' HUP INT TERM
tenths=0 mark=

while IFS= read -r order; do
  value=${order#? }
  case $order in
    +*) eval "session_$value=1" ;;
    -*) unset "session_$value" ;;
    f*) eval "file_${value%% *}=\${value#* }" ;;
    r*) unset "file_$value" ;;
    g*) tenths=$value ;;
    m*) mark=$value ;;
  esac
done

# Sets $members to the living processes of the listed sessions.
find_members() {
  members=
  for process in /proc/[0-9]*; do
    IFS= read -r stat <"$process/stat" || continue
    fields=${stat##*) }
    session=${fields#* * * }
    session=${session%% *}
    case $fields in Z*) continue ;; esac
    case $session in '' | *[!0-9]*) continue ;; esac
    if eval "[ \"\$session_$session\" ]"; then members="$members ${process#/proc/}"; fi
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
    eval "session_${file%/environ}=1"
  done
  return 0
}

list_marked 0.2
if find_members; then
  send TERM
  send CONT
  read_clock
  deadline=$((now + 10 * tenths))
  while [ "$now" -lt "$deadline" ] && find_members; do
    sleep 0.1
    read_clock
  done
fi
kill_members
list_marked 2 && kill_members
for name in $(set | sed -n 's/^\(file_[0-9]*\)=.*/\1/p'); do
  eval "set -- \"\$@\" \"\$$name\""
done
rm -rf -- "$@"
