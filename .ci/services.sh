# Source this from the checkout's root. It installs what the Postgres and server tests need, and exports
# PATH (initdb, pg_ctl, redis-server) and SURECALL_SERVE_PYTHON (Python 3.12 with the `serve` extra).
# Needs micromamba.

surecall_install_services() {
    local cache="${XDG_CACHE_HOME:-$HOME/.cache}/surecall-ci"
    local servers="$cache/servers" python="$cache/python3.12" constraints=""
    mkdir -p "$cache" || return

    # Postgres refuses root, so the tests run it as `nobody`, who may be unable to enter root's home.
    if [ "$(id -u)" = 0 ] && ! su nobody -s /bin/sh -c 'test -x "$0"' "$cache"; then
        servers=/opt/surecall-ci/servers
    fi
    if [ ! -x "$servers/bin/pg_ctl" ] || [ ! -x "$servers/bin/redis-server" ]; then
        micromamba create -y -q -p "$servers" -c conda-forge postgresql redis-server || return
    fi
    if [ ! -x "$python/bin/uv" ]; then
        micromamba create -y -q -p "$python" -c conda-forge python=3.12 pip || return
        "$python/bin/python" -m pip install -q uv || return
    fi
    if [ -f constraints.txt ]; then
        constraints="--constraint=constraints.txt"
    fi
    "$python/bin/uv" pip install -q --compile-bytecode -p "$python/bin/python" $constraints -e '.[serve]' || return

    export PATH="$PATH:$servers/bin"
    export SURECALL_SERVE_PYTHON="$python/bin/python"
}

surecall_install_services
