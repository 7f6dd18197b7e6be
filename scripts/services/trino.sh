# Anyone may use its plain port. The next one is HTTPS, and takes the password or a JWT that is signed with jwt.key.
install_trino() { from_conda trino trino-server=434 java; }

configure_trino_sign_in() {
  local salt hash
  salt=$(openssl rand -hex 16)
  hash=$(openssl kdf -keylen 32 -kdfopt digest:SHA1 -kdfopt "pass:$password" -kdfopt "hexsalt:$salt" -kdfopt iter:1000 PBKDF2)
  echo "assay:1000:$salt:$(tr -d : <<<"${hash,,}")" >"$data/etc/passwords"
  printf '%s\n' password-authenticator.name=file file.password-file=etc/passwords \
    >"$data/etc/password-authenticator.properties"
  openssl rand -base64 32 >"$data/etc/jwt.key"
  cat "$tls/server.key" "$tls/server.pem" >"$data/etc/server.pem"

  # The user `limited` has no session properties, no tables named `secret`, and no columns of that name.
  printf '%s\n' access-control.name=file security.config-file=etc/rules.json >"$data/etc/access-control.properties"
  cat >"$data/etc/rules.json" <<JSON
{
  "schemas": [{ "user": "limited", "owner": false }, { "owner": true }],
  "tables": [
    { "user": "limited", "table": "secret", "privileges": [] },
    { "user": "limited", "privileges": ["SELECT"], "columns": [{ "name": "secret", "allow": false }] },
    { "privileges": ["SELECT", "INSERT", "UPDATE", "DELETE", "OWNERSHIP", "GRANT_SELECT"] }
  ],
  "system_session_properties": [{ "user": "limited", "allow": false }, { "allow": true }]
}
JSON
}

start_trino() {
  local home="$programs/trino/opt/trino-server" name
  need "$programs/trino/bin/java"
  mkdir -p "$data/etc/catalog" "$data/plugin"
  for name in memory tpch password-authenticators; do ln -sfn "$home/plugin/$name" "$data/plugin/$name"; done
  printf '%s\n' connector.name=memory memory.max-data-per-node=2GB >"$data/etc/catalog/memory.properties"
  echo connector.name=tpch >"$data/etc/catalog/tpch.properties"
  configure_trino_sign_in
  cat >"$data/etc/config.properties" <<CONFIG
coordinator=true
node.environment=test
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
discovery.uri=http://127.0.0.1:$port
plugin.dir=$data/plugin
web-ui.enabled=false
internal-communication.shared-secret=$(openssl rand -hex 32)
http-server.log.enabled=false
http-server.http.port=$port
http-server.https.enabled=true
http-server.https.port=$((port + 1))
http-server.https.keystore.path=etc/server.pem
http-server.authentication.type=PASSWORD,JWT
http-server.authentication.jwt.key-file=etc/jwt.key
http-server.authentication.allow-insecure-over-http=true
CONFIG
  launch "$programs/trino/bin/java" -Xmx6G -Duser.timezone=Asia/Kathmandu -Djdk.attach.allowAttachSelf=true \
    -Dconfig=etc/config.properties -cp "$home/lib/*" io.trino.server.TrinoServer
}

is_ready_trino() { grep -q 'SERVER STARTED' "$log"; }
