# shellcheck shell=bash disable=SC2154

start_postgres() {
  local bin data port
  compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || need_packages postgresql
  bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
  data=$(server_folder postgres)
  port=$(free_port)
  echo test >"$scratch/postgres.password"
  env -C "$data" "${unprivileged[@]}" "$bin/initdb" -D . -U postgres -E UTF8 --no-locale --no-sync \
    -A scram-sha-256 --pwfile "$scratch/postgres.password" >"$scratch/postgres.log"
  env -C "$data" "${unprivileged[@]}" "$bin/postgres" -D . -h 127.0.0.1 -p "$port" -k "$data" \
    -c fsync=off -c max_connections=500 >>"$scratch/postgres.log" 2>&1 &
  started+=($!)
  await postgres "$bin/pg_isready" -h 127.0.0.1 -p "$port"
  export COUNTERSIGN_TEST_POSTGRES="postgres://postgres:test@127.0.0.1:$port/postgres"
}

start_postgres
