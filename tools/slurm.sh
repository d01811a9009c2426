#!/usr/bin/env bash
# Runs a command beside a one-node Slurm of its own, and then stops that. It needs Debian's slurm-wlm,
# munge and iproute2. The daemons listen on loopback, in a network namespace that nothing else shares.
set -euo pipefail
export PATH=$PATH:/usr/sbin
if [ -z "${PARSELAB_SLURM_INSIDE:-}" ]; then
  for program in munged slurmctld slurmd ip unshare; do
    command -v $program > /dev/null || { echo "$program is not installed" >&2; exit 1; }
  done
  [ "$(id -u)" = 0 ] && as_root= || as_root=--map-root-user
  PARSELAB_SLURM_INSIDE=1 exec unshare --net --uts $as_root "$0" "$@"
fi
ip link set lo up
# With 127.0.0.1 alone, glibc tells the daemons that there is no IPv4.
ip address add 127.0.0.2/8 dev lo
hostname localhost

home=$(mktemp -d)
chmod 755 "$home"
daemons=()
stop() {
  timeout 5 scancel --me 2> /dev/null || true
  kill "${daemons[@]}" 2> /dev/null || true
  wait
  rm -rf "$home"
}
trap stop EXIT

export SLURM_CONF=$home/slurm.conf
cat > "$SLURM_CONF" <<CONF
ClusterName=parselab
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$home/munge.socket,cred_expire=5
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=ALL Default=YES
PartitionName=other Nodes=ALL
CONF

mungekey --create --keyfile="$home/munge.key"
munged --foreground --force --key-file="$home/munge.key" --socket="$home/munge.socket" \
  --pid-file="$home/munge.pid" --seed-file="$home/munge.seed" > "$home/munged.log" 2>&1 &
daemons+=($!)
until [ -S "$home/munge.socket" ]; do kill -0 $! && sleep 0.1; done
for daemon in slurmctld slurmd; do
  $daemon -D > "$home/$daemon.log" 2>&1 &
  daemons+=($!)
done
while [ $SECONDS -lt 60 ]; do
  if [ "$(sinfo --noheader --partition=main --format=%T 2> /dev/null)" = idle ]; then
    "$@"
    exit
  fi
  sleep 0.5
done
echo "Slurm did not start:" >&2
tail "$home"/*.log >&2
exit 1
