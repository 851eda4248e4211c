# shellcheck shell=bash disable=SC2016,SC2153,SC2154
# Each command's options and how many values they take: those of its --help, and the spellings that it leaves out.

placement='-np=1 -c=1 -H=1 -hosts=1 -machinefile=1 -f=1 -rf=1 -npernode=1 -nooversubscribe=0 -pernode=0 -npersocket=1
  -cpus-per-proc=1 -cpus-per-rank=1 -byslot=0 -bynode=0 -bycore=0 -bysocket=0 -bind-to-none=0 -bind-to-core=0
  -bind-to-socket=0 -gmca=2'
declare -A hidden=(
  [run]="$placement -wd=1 -l=0" [map]="$placement -wd=1 -l=0" [doctor]=$placement [restart]=$placement
  [dvm]='-H=1 -hosts=1 -machinefile=1 -f=1 -gmca=2' [info]='-gmca=2' [sim]='-gmca=2' [dist]='-output=1')

# takes COMMAND OPTION=COUNT...: whether the command reads all of these as such, and then goes on to --version.
# A value that is not taken is refused as an unknown option. A flag that took one would take the next option.
takes() {
  local words=() flags=() option guard=() values=(--no-such-option --no-such-option)
  for option in "${@:2}"; do
    if [[ $option == *=0 ]]; then flags+=("${option%=*}"); else
      guard=("${option%=*}" "${values[@]:0:${option#*=}}")
      words+=("${guard[@]}")
    fi
  done
  ((${#guard[@]} || ${#flags[@]} == 1)) || return 1
  for option in "${flags[@]}"; do words+=("$option" "${guard[@]}"); done
  [[ $(muster "$1" "${words[@]}" --version) == 'muster '[0-9]* ]]
}

# report COMMAND OPTION=COUNT...: prints those that the command takes. Halving finds the others in few runs.
report() {
  local option name half=$(($# / 2))
  if takes "$@"; then
    for option in "${@:2}"; do
      name=${option%=*}
      echo "$1 takes ${name/#--/-} and ${option#*=} values"
    done
  elif (($# > 2)); then
    report "$1" "${@:2:half}"
    report "$1" "${@:half+2}"
  fi
}

for command in $(muster --help | sed -nE 's/^  ([a-z-]+)  .*/\1/p'); do
  echo "muster has the command $command"
  mentions "$command takes -h" "Usage: muster $command" muster "$command" -h
  # --app has its file read before anything is answered, so placement.sh tries it.
  read -rd '' -a options < <(
    muster "$command" --help | python3 -c '
import re, sys
for name, values in re.findall(r"(?m)^  (-\S+)((?: (?:[A-Z]{2}\S*|[A-Z](?:,[A-Z])?(?= )))*) ", sys.stdin.read()):
    if name not in ("--help", "--version", "--app"):
        print(f"{name}={len(values.split())}")'
    echo "${hidden[$command]-}"
  ) || true
  report "$command" "${options[@]}"
done

for word in --help -help -h help; do mentions "muster takes $word" 'Usage: muster COMMAND' muster "$word"; done
for word in --version -version -V; do exits "muster $word" muster "$word"; done
mentions "muster help takes a command" 'Usage: muster ps' muster help ps
