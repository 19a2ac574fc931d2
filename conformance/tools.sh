# Installs toolchains on demand. Source it from bash, and then name what you need:
#
#     . conformance/tools.sh
#     need dotnet mono
#
# It also defines `oracle`, which runs the Rust side, and sets $CASES and $WORK.

CONFORMANCE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
TOOLS=${CONFORMANCE_TOOLS:-$CONFORMANCE/.tools}
# For generated code, and whatever is built from it.
WORK=${CONFORMANCE_WORK:-$CONFORMANCE/target/work}
CASES=${CONFORMANCE_CASES:-$WORK/cases}
mkdir -p "$TOOLS" "$WORK"

need() {
    local tool
    for tool; do
        # Runs that share the folder take turns.
        { flock 9 && "install_$tool"; } 9>"$TOOLS/.lock" || { echo "error: cannot install $tool" >&2; exit 1; }
    done
}

# $ORACLE names a build of it, which saves asking cargo each time.
oracle() {
    if [ -n "${ORACLE-}" ]; then
        "$ORACLE" "$@"
    else
        cargo run --quiet --locked --manifest-path "$CONFORMANCE/Cargo.toml" ${CONFORMANCE_RANDOM:+--features random} -- "$@"
    fi
}

# Sets $MIAONET and $POLYGLOT to builds of the command and of that example, unless they are set.
build_programs() {
    local built=${CARGO_TARGET_DIR:-$CONFORMANCE/../target}/debug
    [ -n "${MIAONET-}" ] && [ -n "${POLYGLOT-}" ] ||
        cargo build --quiet --locked --manifest-path "$CONFORMANCE/../Cargo.toml" --bin miaonet --example polyglot
    : "${MIAONET:=$built/miaonet}" "${POLYGLOT:=$built/examples/polyglot}"
}

# Runs its server until the script ends, and sets $TCP and $WEBSOCKET to its addresses.
serve_polyglot() {
    coproc polyglot { exec "$POLYGLOT" serve 0 0; }
    trap "kill $polyglot_PID" EXIT
    read -r -t 60 _ TCP <&"${polyglot[0]}"
    read -r -t 60 _ WEBSOCKET <&"${polyglot[0]}"
}

from_debian() {
    [ "$(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" != installed ] || return 0
    local root=()
    [ "$(id -u)" = 0 ] || root=(sudo)
    "${root[@]}" apt-get update -qq &&
        "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >/dev/null
}

from_conda() {
    [ -e "$TOOLS/$1/.installed" ] && return
    rm -rf "${TOOLS:?}/$1"
    micromamba create --quiet -y -p "$TOOLS/$1" -c conda-forge "$2" >/dev/null && touch "$TOOLS/$1/.installed"
}

install_dotnet() {
    from_conda dotnet dotnet-sdk=8 || return
    export DOTNET_ROOT=$TOOLS/dotnet/lib/dotnet DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1
    export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 PATH=$DOTNET_ROOT:$PATH
}

install_mono() {
    from_conda mono mono=6.12.0.199 || return
    # Last, so that the libraries' own programs hide none of the system's.
    export PATH=$PATH:$TOOLS/mono/bin
}

install_java() {
    command -v javac >/dev/null || from_debian openjdk-17-jdk-headless
}

install_netty() {
    from_debian libnetty-java || return
    export NETTY=/usr/share/java/netty-buffer.jar:/usr/share/java/netty-common.jar:/usr/share/java/jctools-core.jar
}

# The packages are in $NODE_MODULES.
install_typescript() {
    command -v npm >/dev/null || from_debian nodejs npm || return
    export NODE_MODULES=$TOOLS/node/node_modules PATH=$TOOLS/node/node_modules/.bin:$PATH
    [ -e "$TOOLS/node/.installed" ] && return
    npm install --silent --prefix "$TOOLS/node" typescript@7 fflate@0.8 @types/node@20 && touch "$TOOLS/node/.installed"
}

install_tshark() {
    from_debian tshark lua5.2 lua5.3 lua5.4 lua-check
}
