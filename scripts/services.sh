#!/usr/bin/env bash
# Starts and stops the databases that the tests and the benchmark use. They listen on loopback only.
#   scripts/services.sh install|start|stop [postgres] [mariadb] [mysql] [trino]
set -euo pipefail

programs="${XDG_CACHE_HOME:-$HOME/.cache}/assay"
state="${ASSAY_SERVICES_FOLDER:-${TMPDIR:-/tmp}/assay-services}"
password=assay-test-password

# The servers refuse to run as root.
as_server() { if [ "$(id -u)" = 0 ]; then setpriv --reuid nobody --regid nogroup --clear-groups "$@"; else "$@"; fi; }
new_folder() { mkdir -p "$1"; [ "$(id -u)" != 0 ] || chown nobody "$1"; }
wait_for() { for _ in $(seq 240); do "$@" >/dev/null 2>&1 && return; sleep 0.5; done; echo "gave up on: $1" >&2; return 1; }
from_conda() { [ -d "$programs/$1" ] || micromamba create -q -y -p "$programs/$1" -c conda-forge "$2"; }
from_debian() { dpkg -s "$1" >/dev/null 2>&1 || { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$1"; }; }

install_postgres() { from_debian postgresql; }
install_mariadb() { from_debian mariadb-server; }
install_mysql() { from_conda mysql mysql-server=8.4; }
install_trino() { from_conda trino trino-server=434; }

start_postgres() {
  local bin data="$state/postgres"
  bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | tail -1)
  if [ ! -d "$data" ]; then
    new_folder "$data"
    as_server bash -c "'$bin/initdb' -D '$data' -U assay -A scram-sha-256 -E UTF8 --locale C.UTF-8 --locale-provider icu --icu-locale en-US --pwfile <(echo $password)" >/dev/null
  fi
  as_server "$bin/pg_ctl" -s -w -D "$data" -l "$data/log" -o "-h 127.0.0.1 -p 54401 -k '' -c timezone=Asia/Kathmandu -c fsync=off" start
}

start_mysql_family() {
  local data="$state/$1" server=$2 port=$3
  shift 3
  echo "create user if not exists assay@'127.0.0.1' identified by '$password'; " > "$data.sql"
  echo "grant all on *.* to assay@'127.0.0.1' with grant option;" >> "$data.sql"
  "$server" --no-defaults --user="$(id -un)" --datadir="$data" --socket="$data/socket" --pid-file="$data/pid" --bind-address=127.0.0.1 \
    --port="$port" --init-file="$data.sql" --default-time-zone=+05:45 --skip-name-resolve --secure-file-priv="$state" "$@" >"$data.log" 2>&1 &
  wait_for test -S "$data/socket"
}

start_mariadb() {
  [ -d "$state/mariadb" ] || mariadb-install-db --no-defaults --datadir="$state/mariadb" --skip-test-db >/dev/null
  start_mysql_family mariadb /usr/sbin/mariadbd 54402 --character-set-server=utf8mb4
}

start_mysql() {
  local server="$programs/mysql/bin/mysqld"
  [ -d "$state/mysql" ] || "$server" --no-defaults --initialize-insecure --datadir="$state/mysql" 2>/dev/null
  start_mysql_family mysql "$server" 54403 --mysqlx=off --skip-log-bin
}

start_trino() {
  local home="$programs/trino/opt/trino-server" node="$state/trino"
  mkdir -p "$node/etc/catalog" "$node/plugin"
  for plugin in memory tpch; do
    ln -sfn "$home/plugin/$plugin" "$node/plugin/$plugin"
    echo "connector.name=$plugin" > "$node/etc/catalog/$plugin.properties"
  done
  echo memory.max-data-per-node=2GB >> "$node/etc/catalog/memory.properties"
  printf '%s\n' coordinator=true http-server.http.port=54404 discovery.uri=http://127.0.0.1:54404 node.environment=test \
    node.bind-ip=127.0.0.1 node.internal-address=127.0.0.1 "plugin.dir=$node/plugin" > "$node/etc/config.properties"
  (cd "$node"; "$programs/trino/bin/java" -Xmx6G -Duser.timezone=Asia/Kathmandu -Djdk.attach.allowAttachSelf=true \
    -Dconfig=etc/config.properties -cp "$home/lib/*" io.trino.server.TrinoServer >log 2>&1 & echo $! > pid)
  wait_for grep -q 'SERVER STARTED' "$node/log"
}

stop() {
  local file
  for file in "$state/$1/pid" "$state/$1/postmaster.pid"; do
    [ -f "$file" ] && kill -INT "$(head -1 "$file")" || true
  done
}

action=${1:?say install, start or stop}
shift
mkdir -p "$state"
for service in ${@:-postgres mariadb mysql trino}; do
  if [ "$action" = stop ]; then stop "$service"; else "${action}_$service"; fi
done
