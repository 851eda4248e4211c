# shellcheck shell=bash disable=SC2016,SC2153,SC2154
# What each spelling of a placement option does. No host is contacted, since the slots are stated.

hosts() { muster map --json "$@" | python3 -c 'import json, sys; print(*(rank["host"] for rank in json.load(sys.stdin)["ranks"]))'; }
try() { says "map $*" hosts --mca ras_base_lookup_timeout 0 "$@"; }

printf 'a slots=2\nb slots=1\n' >hostfile
printf 'rank 0=b slot=0\nrank 1=a slot=0\n' >rankfile
printf -- '-n 1 -H b:1 true\n-n 2 -H a:2 true\n' >appfile
for options in '-n 3' -n3 '-np 3' --np=3 '-c 3' '-N 1' '-npernode 1' -pernode '-ppn 1 -n 3' -byslot -bynode '--map-by node' \
  '--map-by ppr:1:node' '--rank-by node' '--oversubscribe -n 5' '--nooversubscribe -n 4' '--nolocal --bind-to-none'; do
  read -ra words <<<"$options"
  try -H a:2,b:2 "${words[@]}"
done
for option in --host -hosts; do try "$option" 'n[1-2]:2'; done
for option in --hostfile -machinefile -f; do try "$option" hostfile; done
for option in --rankfile -rf; do try "$option" rankfile --bind-to none; done
try --app appfile
says 'run --app' muster run --app <(echo '-n 1 echo hi')
