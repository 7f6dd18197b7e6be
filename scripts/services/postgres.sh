install_postgres() { from_debian postgresql; }

postgres_program() { echo "$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)/$1"; }

start_postgres() {
  local as_owner=()
  need "$(postgres_program postgres)"
  mkdir -p "$data"
  # It refuses to run as root.
  if is_root; then
    as_owner=(setpriv --reuid nobody --regid nogroup --clear-groups)
    chown nobody "$data"
  fi
  if [ ! -f "$data/PG_VERSION" ]; then
    (cd "$data" && "${as_owner[@]}" bash -c '"$0" --pwfile <(echo "$1") "${@:2}"' "$(postgres_program initdb)" \
      "$password" -D "$data" -U assay -A scram-sha-256 -E UTF8 --no-sync --locale C.UTF-8 --locale-provider icu \
      --icu-locale en-US) >>"$log" 2>&1 || fail_with_log "could not be set up"
  fi
  cp "$tls/ca.pem" "$tls/server.pem" "$tls/server.key" "$data"
  chown --reference "$data" "$data/ca.pem" "$data/server.pem" "$data/server.key"
  cat >"$data/pg_hba.conf" <<HBA
hostssl all assay_certified 127.0.0.1/32 cert
host    all all             127.0.0.1/32 scram-sha-256
local   all all                          scram-sha-256
HBA
  launch "${as_owner[@]}" "$(postgres_program postgres)" -D "$data" -h 127.0.0.1 -p "$port" -k "$data" \
    -c timezone=Asia/Kathmandu -c fsync=off \
    -c ssl=on -c ssl_ca_file=ca.pem -c ssl_cert_file=server.pem -c ssl_key_file=server.key
}

is_ready_postgres() { "$(postgres_program pg_isready)" -h 127.0.0.1 -p "$port" -U assay -d postgres; }
