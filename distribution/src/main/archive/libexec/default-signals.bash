# shellcheck shell=bash disable=SC2034,SC2154 # bin/muster sets and uses these names
# Sets muster_before to a command that runs Java with SIGINT and SIGQUIT at their defaults. Env can from coreutils 8.31 on.
# Where Perl is missing too, they stay ignored until Muster handles them.

if [[ $muster_java_home != *=* ]] && /usr/bin/env --default-signal=INT --version &>/dev/null; then
  muster_before=(/usr/bin/env '--default-signal=INT,QUIT')
elif [[ -x /usr/bin/perl ]]; then
  # With -t it ignores the caller's PERL5OPT and PERL5LIB, and with -X it does not warn of what -t finds.
  # shellcheck disable=SC2016
  muster_before=(/usr/bin/perl -t -X -e '$SIG{INT} = $SIG{QUIT} = "DEFAULT"; exec { $ARGV[0] } @ARGV; exit 125' --)
fi
