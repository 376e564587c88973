#!/usr/bin/env bash
# Usage, as root: with_slurm.sh STATE_FOLDER COMMAND...
# Runs the command beside a one-node SLURM. Private namespaces keep the daemons off the network,
# hide their configuration from any real cluster, and end them with the command.
set -euo pipefail

if [ "$$" != 1 ]; then
  exec unshare --net --mount --pid --uts --fork --kill-child --mount-proc bash "$0" "$@"
fi
state=$1
shift

hostname localhost
ip link set lo up
ip addr add 127.0.0.2/8 dev lo # without a second address, name look-ups fail
mount -t tmpfs none /etc/slurm
mount -t tmpfs none /run
mkdir -p "$state/spool"

cat >/etc/slurm/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=/run/munge.socket
StateSaveLocation=$state/spool
SlurmdSpoolDir=$state/spool
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
JobCompType=jobcomp/filetxt
JobCompLoc=$state/finished.txt
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=32000
PartitionName=main Nodes=localhost Default=YES
PartitionName=2024 Nodes=localhost
CONF

mungekey --create --keyfile /run/munge.key
munged --force --key-file /run/munge.key --socket /run/munge.socket --pid-file /run/munge.pid \
  --seed-file /run/munge.seed --log-file "$state/munged.log"
slurmctld
slurmd

for _ in $(seq 60); do
  if [ "$(sinfo --noheader --format %T 2>/dev/null)" = idle ]; then
    "$@"
    exit
  fi
  sleep 0.5
done
echo "SLURM did not start; see $state" >&2
exit 1
