#!/usr/bin/env bash
# Runs the databases that the tests and the benchmark use, on Debian or Ubuntu. They listen on loopback only.
#
#   scripts/services.sh install|start|stop|status [postgres] [mariadb] [mysql] [trino]
#
# ASSAY_SERVICES_FOLDER holds their data, logs and certificates. Their ports are the five after ASSAY_SERVICES_PORT.
# Each has an odd time zone and a collation that is not binary, so that nothing passes by luck of the defaults.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
programs="${XDG_CACHE_HOME:-$HOME/.cache}/assay"
state=$(realpath -m "${ASSAY_SERVICES_FOLDER:-${TMPDIR:-/tmp}/assay-services}")
base_port=${ASSAY_SERVICES_PORT:-54400}
password=assay-test-password
tls="$state/tls"

fail() { printf '%s\n' "$@" >&2; exit 1; }
is_root() { [ "$(id -u)" = 0 ]; }
as_root() { if is_root; then "$@"; else sudo "$@"; fi; }
is_listening() { (: <>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; }

from_debian() {
  [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" != installed ] || return 0
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$1"
}

# from_conda FOLDER PACKAGE PROGRAM
from_conda() {
  [ ! -x "$programs/$1/bin/$3" ] || return 0
  command -v micromamba >/dev/null ||
    fail "$2 comes from conda-forge, by way of micromamba, which is not on PATH." \
      "It is a single program: see \"Micromamba Installation\" in the Mamba documentation."
  rm -rf "${programs:?}/$1"
  micromamba create -q -y -p "$programs/$1" -c conda-forge "$2"
}

need() { [ -x "$1" ] || fail "$service is not installed. Run: scripts/services.sh install $service"; }
fail_with_log() { fail "$service $1. The end of $log:" "$(tail -n 25 "$log")"; }

# Runs a server in its folder, apart from this terminal.
launch() {
  (cd "$data" && exec setsid "$@" </dev/null >>"$log" 2>&1) &
  echo $! >"$state/$service.pid"
}

# A process that has merely inherited the number is not in the server's folder.
pid_of_service() {
  local pid
  pid=$(cat "$state/$service.pid" 2>/dev/null) || return 1
  [ "$(readlink "/proc/$pid/cwd" 2>/dev/null)" = "$data" ] && echo "$pid"
}
is_running() { pid_of_service >/dev/null; }

source "$here/services/certificates.sh"
source "$here/services/postgres.sh"
source "$here/services/mysql.sh"
source "$here/services/trino.sh"

select_service() {
  case $1 in
    postgres) port=$((base_port + 1)) ;;
    mariadb) port=$((base_port + 2)) ;;
    mysql) port=$((base_port + 3)) ;;
    trino) port=$((base_port + 4)) ;;
    *) fail "There is no service \"$1\". Choose from: postgres, mariadb, mysql, trino." ;;
  esac
  service=$1 data="$state/$1" log="$state/$1.log"
}

install_service() {
  from_debian openssl
  "install_$service"
}

start_service() {
  ! is_running || return 0
  ! is_listening "$port" || fail "$service cannot start: port $port is taken. ASSAY_SERVICES_PORT moves all the ports."
  mkdir -p "$state"
  make_certificates
  : >"$log"
  "start_$service"
}

await_service() {
  local deadline=$((SECONDS + 180))
  until "is_ready_$service" >/dev/null 2>&1; do
    sleep 0.2
    is_running || fail_with_log "stopped while starting"
    [ $SECONDS -lt $deadline ] || fail_with_log "is not ready after three minutes"
  done
  status_service
}

stop_service() {
  local pid signal=TERM deadline=$((SECONDS + 60))
  pid=$(pid_of_service) || return 0
  # On TERM, PostgreSQL would wait for its clients to leave.
  [ "$service" != postgres ] || signal=INT
  kill "-$signal" "$pid"
  while is_running; do
    [ $SECONDS -lt $deadline ] || kill -KILL "$pid"
    sleep 0.1
  done
  status_service
}

status_service() {
  if is_running; then echo "$service is running on 127.0.0.1:$port"; else echo "$service is stopped"; fi
}

for_each() {
  local name
  for name in "${services[@]}"; do
    select_service "$name"
    "$1_service"
  done
}

action=${1:-}
services=("${@:2}")
[ ${#services[@]} -gt 0 ] || services=(trino postgres mariadb mysql)
case $action in
  start) for_each start; for_each await ;;
  install | stop | status) for_each "$action" ;;
  *) fail "Usage: scripts/services.sh install|start|stop|status [postgres] [mariadb] [mysql] [trino]" ;;
esac
