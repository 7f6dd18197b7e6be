install_mariadb() { from_debian mariadb-server; }
install_mysql() { from_conda mysql mysql-server=8.4 mysqld; }

# launch_mysqld PROGRAM [OPTION]...
launch_mysqld() {
  cat >"$data.sql" <<SQL
create user if not exists assay@'127.0.0.1' identified by '$password';
grant all on *.* to assay@'127.0.0.1' with grant option;
SQL
  launch "$1" --no-defaults --user="$(id -un)" --datadir="$data" --socket="$data/socket" --pid-file="$data/pid" \
    --bind-address=127.0.0.1 --port="$port" --skip-name-resolve --init-file="$data.sql" --secure-file-priv="$state" \
    --default-time-zone=+05:45 --character-set-server=utf8mb4 --innodb-flush-log-at-trx-commit=0 \
    --ssl-ca="$tls/ca.pem" --ssl-cert="$tls/server.pem" --ssl-key="$tls/server.key" "${@:2}"
}

# Leaves no half-made folder to be taken for a whole one.
set_up_mysqld() {
  [ -d "$data" ] || "$@" --datadir="$data" >>"$log" 2>&1 || { rm -rf "$data"; fail_with_log "could not be set up"; }
}

start_mariadb() {
  need /usr/sbin/mariadbd
  set_up_mysqld mariadb-install-db --no-defaults --skip-test-db
  launch_mysqld /usr/sbin/mariadbd --performance-schema
}

start_mysql() {
  local program="$programs/mysql/bin/mysqld"
  need "$program"
  set_up_mysqld "$program" --no-defaults --initialize-insecure
  launch_mysqld "$program" --mysqlx=off --skip-log-bin --collation-server=utf8mb4_0900_ai_ci
}

is_ready_mariadb() { grep -q 'ready for connections' "$log"; }
is_ready_mysql() { grep -q 'ready for connections' "$log"; }
