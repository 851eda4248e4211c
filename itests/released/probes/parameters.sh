# shellcheck shell=bash disable=SC2016,SC2153,SC2154
# The components and their parameters.

muster info --json | python3 "$here/facts.py" parameters

for names in plm_rsh_agent=plm_ssh_agent orte_rsh_agent=plm_ssh_agent plm_rsh_args=plm_ssh_args \
  plm_rsh_no_tree_spawn=plm_ssh_no_tree_spawn plm_rsh_num_concurrent=plm_ssh_concurrency; do
  mentions "${names%=*} stands for ${names#*=}" "${names#*=} = 1 " muster info plm --mca "${names%=*}" 1
done
mentions 'routed_radix stands for routed_tree_radix' 'routed_tree_radix = 7 ' muster info routed --mca routed_radix 7
mentions 'orte_default_hostfile stands for ras_hosts_default_hostfile' 'ras_hosts_default_hostfile = /dev/null ' \
  muster info ras --mca orte_default_hostfile /dev/null
exits 'choosing plm rsh and routed radix' muster run --mca plm rsh --mca routed radix -n 1 true
