# Compiles TypeScript at its strictest. Source it after tools.sh.

need typescript

# Makes an empty folder of ES modules, which sees the installed packages.
new_project() {
    rm -rf "$1"
    mkdir -p "$1"
    ln -s "$NODE_MODULES" "$1/node_modules"
    echo '{ "type": "module" }' >"$1/package.json"
}

# Usage: compile browser|node FOLDER [OPTION...]. Each platform sees only its own globals.
compile() {
    local globals='"lib": ["es2020", "dom"], "types": []'
    [ "$1" = browser ] || globals='"lib": ["es2022"], "types": ["node"], "target": "es2022"'
    echo "{ \"extends\": \"$CONFORMANCE/typescript/tsconfig.json\", \"compilerOptions\": { $globals } }" >"$2/tsconfig.json"
    tsc --project "$2" "${@:3}"
}
