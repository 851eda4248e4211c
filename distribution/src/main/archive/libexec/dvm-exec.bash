# shellcheck shell=bash disable=SC2154 # bin/muster sets muster_home and muster_given
# 'muster dvm exec OPTION... -- COMMAND...'. A shell runs the command, since a JVM would not pass on the caller's descriptors,
# limits and signal dispositions as they were. The DVM's head reads the options, and stops when its input ends.

muster_options=()
for muster_name in "${@:3}"; do
  case $muster_name in
    --) break ;;
    -h | -help | --help | -version | --version) return ;;
  esac
  muster_options+=("$muster_name")
done
muster_command=("${@:4+${#muster_options[@]}}")
# The JVM says what is missing.
((${#muster_command[@]})) || return 0

# These are the variables that bash has dropped or changed.
muster_before=()
for muster_name in "${!MUSTER_HIDDEN_@}"; do
  muster_before+=("${muster_name#MUSTER_HIDDEN_}=${!muster_name}")
  unset "$muster_name"
done
for muster_name in "${muster_given[@]}"; do
  [[ $muster_name == SHLVL=* ]] && muster_before+=("$muster_name")
done
# The command may change its folder.
[[ ${MUSTER_DVM_DIR:-/} == /* ]] || MUSTER_DVM_DIR=$PWD/$MUSTER_DVM_DIR

# Takes the DVM down, and exits with the status $1.
muster_leave() {
  trap '' HUP INT QUIT TERM USR1 USR2
  exec {muster_to_head}>&-
  wait "$muster_head" 2>/dev/null
  # A calling shell breaks off its loop only for a child that died of Ctrl-C.
  [[ $1 == 130 && $muster_signal == INT ]] && trap - INT && kill -s INT $$
  exit "$1"
}

# Passes on the signal $1, whose number is $2.
# shellcheck disable=SC2317,SC2329 # the traps call it
muster_relay() {
  muster_signal=$1
  # The command may run before this shell has come to its next line, so only $! tells whether it does.
  [[ $! != "$muster_head" ]] || muster_leave $((128 + $2))
  if [[ $1 == INT || $1 == QUIT ]]; then
    # In the foreground of a terminal these come from its keys, and have reached the command too.
    read -r muster_name </proc/$$/stat
    read -ra muster_status <<<"${muster_name##*) }"
    [[ ${muster_status[2]} == "${muster_status[5]}" ]] && return
  fi
  kill -s "$1" $! 2>/dev/null
}

muster_signal=
coproc muster_pipes { exec "$muster_home/bin/muster" dvm-head exec "${muster_options[@]}"; }
muster_head=$! muster_to_head=${muster_pipes[1]}
trap 'muster_relay HUP 1' HUP
trap 'muster_relay INT 2' INT
trap 'muster_relay QUIT 3' QUIT
trap 'muster_relay USR1 10' USR1
trap 'muster_relay USR2 12' USR2
trap 'muster_relay TERM 15' TERM

if ! read -r -u "${muster_pipes[0]}" MUSTER_DVM muster_dialect 2>/dev/null; then
  wait "$muster_head" 2>/dev/null
  (($? == 125)) || echo "muster: the DVM's head ended before it was up, so the command was not run" >&2
  exit 125
fi
export MUSTER_DVM PATH=${muster_dialect:+$muster_home/mpi/$muster_dialect/bin:}$muster_home/mpi/bin${PATH:+:$PATH}

muster_name=${muster_command[0]}
if [[ ! $(type -P -- "$muster_name") && ($muster_name != */* || ! -e $muster_name) ]]; then
  printf 'muster: %s\n' "cannot find the command '$muster_name'" "Check its spelling, or give its path." >&2
  muster_leave 127
fi
if [[ ! -x $(type -P -- "$muster_name") ]]; then
  printf 'muster: %s\n' "the command '$muster_name' cannot be executed" "Name a program, or allow it with chmod +x." >&2
  muster_leave 126
fi
# Env would take a name with "=" for a variable.
[[ $muster_name != *=* ]] || muster_before+=(/usr/bin/nice -n0 --)

# Bash runs no trap while a command is in its foreground. In the background it would take away the input and two signals.
(
  trap - INT QUIT
  exec /usr/bin/env -u SHLVL -- "${muster_before[@]}" "${muster_command[@]}"
) <&0 &
# A "wait" loses the status of a child that ends just as a trapped signal comes, which Ctrl-C brings about.
# After such a signal, "read -t" of bash 5.2 never times out.
{
  while kill -0 $!; do
    command -p sleep 0.1
  done
  wait $!
  muster_leave $?
} 2>/dev/null
