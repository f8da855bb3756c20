# shellcheck shell=bash disable=SC2154

# Both servers serve every repository that a test makes in one folder, to the same two people.
# Only CORP\alice may read /trunk/hr.
start_subversion() {
  local home
  need_packages subversion apache2-bin apache2-utils libapache2-mod-svn
  home=$(server_folder subversion)
  mkdir "$home/repositories"
  printf '%s\n' '[/]' '* = r' '[/trunk/hr]' '* =' 'CORP\alice = r' >"$home/access"
  start_svnserve "$home"
  start_apache "$home"
  export COUNTERSIGN_TEST_SVN_FOLDER="$home/repositories"
}

start_svnserve() {
  local home=$1 port
  port=$(free_port)
  printf '%s\n' '[users]' 'CORP\alice = alice-password' 'bob = bob-password' >"$home/svnserve.users"
  printf '%s\n' '[general]' 'anon-access = none' "password-db = $home/svnserve.users" \
    "authz-db = $home/access" >"$home/svnserve.conf"
  # A background job ignores the signal that stops the servers, and svnserve leaves it so.
  env --default-signal=INT "${unprivileged[@]}" svnserve --daemon --foreground \
    --listen-host 127.0.0.1 --listen-port "$port" --root "$home/repositories" \
    --config-file "$home/svnserve.conf" >"$scratch/svnserve.log" 2>&1 &
  started+=($!)
  await svnserve bash -c ": </dev/tcp/127.0.0.1/$port"
  export COUNTERSIGN_TEST_SVNSERVE="svn://127.0.0.1:$port"
}

start_apache() {
  local home=$1 port module
  port=$(free_port)
  htpasswd -nb 'CORP\alice' alice-password >"$home/apache.users"
  htpasswd -nb bob bob-password >>"$home/apache.users"
  for module in mpm_event auth_basic authn_core authn_file authz_core authz_user dav dav_svn authz_svn; do
    echo "LoadModule ${module}_module /usr/lib/apache2/modules/mod_$module.so"
  done >"$home/apache.conf"
  cat >>"$home/apache.conf" <<CONF
ServerName 127.0.0.1
Listen 127.0.0.1:$port
PidFile apache.pid
ErrorLog "|/bin/cat"
<Location /svn>
  DAV svn
  SVNParentPath $home/repositories
  AuthzSVNAccessFile $home/access
  AuthType Basic
  AuthName Subversion
  AuthUserFile $home/apache.users
  Require valid-user
</Location>
CONF
  # Apache signals its whole process group when it stops, so it gets one of its own.
  setsid "${unprivileged[@]}" /usr/sbin/apache2 -d "$home" -f apache.conf -DFOREGROUND \
    >"$scratch/apache.log" 2>&1 &
  started+=($!)
  await apache bash -c ": </dev/tcp/127.0.0.1/$port"
  export COUNTERSIGN_TEST_SVN_APACHE="http://127.0.0.1:$port/svn"
}

start_subversion
