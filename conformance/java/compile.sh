# Source it after tools.sh. It defines `compile`, which is javac at its strictest.

need java netty

# For programs that end before the optimizing compiler pays off.
BRIEFLY=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC)

# Netty's jars name others in their manifests, which `path` would warn of.
compile() {
    javac "${BRIEFLY[@]/#/-J}" --release 17 -encoding ASCII -proc:none -Xlint:all,-path -Xdoclint:all,-missing -Werror "$@"
}
