# An authority, and what it signs. The servers' certificate is for 127.0.0.1 alone, so `localhost` is a wrong name.

# certificate NAME COMMON_NAME [OPTION]...
certificate() {
  openssl req -x509 -newkey rsa:2048 -nodes -days 3650 -keyout "$tls/$1.key" -out "$tls/$1.pem" -subj "/CN=$2" \
    "${@:3}" 2>"$tls/log" || fail "openssl could not make a certificate:" "$(tail -n 5 "$tls/log")"
}

make_certificates() {
  [ ! -f "$tls/client.pem" ] || return 0
  local signed=(-CA "$tls/ca.pem" -CAkey "$tls/ca.key" -addext basicConstraints=CA:FALSE)
  mkdir -p "$tls"
  certificate ca "Assay test authority"
  certificate server "Assay test server" "${signed[@]}" -addext subjectAltName=IP:127.0.0.1
  certificate client assay_certified "${signed[@]}"
}
