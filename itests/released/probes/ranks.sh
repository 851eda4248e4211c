# shellcheck shell=bash disable=SC2016,SC2153,SC2154
# Java ranks that bring the released client jar, beside one that has the installation's.

read -ra released <<<"$RELEASED_JAVA"
read -ra java <<<"$JAVA"
says 'released and new ranks' muster run -H localhost:3 -n 2 "${released[@]}" Greeting : -n 1 "${java[@]}" Greeting
exits 'a released rank that aborts with 7' muster run -n 1 "${released[@]}" Greeting 7
