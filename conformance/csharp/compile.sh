# Compiles and runs C# with no project file. Source it after `need dotnet mono`.

# compile net8.0|netstandard2.1 OUTPUT [OPTION...] SOURCE...: as C# 9, with nullable checks, and refusing any warning.
compile() {
    local target=$1 output=$2 references symbols
    shift 2
    case $target in
    net8.0) references=("$DOTNET_ROOT"/packs/Microsoft.NETCore.App.Ref/*/ref/net8.0/*.dll) symbols='NETCOREAPP;NET8_0_OR_GREATER' ;;
    netstandard2.1) references=("$DOTNET_ROOT"/packs/NETStandard.Library.Ref/*/ref/netstandard2.1/netstandard.dll) symbols=NETSTANDARD2_1 ;;
    esac
    mkdir -p "$(dirname "$output")"
    echo '{ "runtimeOptions": { "framework": { "name": "Microsoft.NETCore.App", "version": "8.0.0" } } }' >"${output%.*}.runtimeconfig.json"
    # The compiler lives too briefly to gain from profiles or from a heap for each core.
    DOTNET_TieredPGO=0 DOTNET_gcServer=0 DOTNET_gcConcurrent=0 dotnet "$DOTNET_ROOT"/sdk/*/Roslyn/bincore/csc.dll \
        -nologo -noconfig -nostdlib -optimize -langversion:9 -nullable:enable -warn:9999 -warnaserror \
        -define:"$symbols" -out:"$output" "${references[@]/#/-r:}" "$@"
}

# launch net8.0|netstandard2.1 PROGRAM [ARGUMENT...]: the second runs on Mono, as Unity's code does.
launch() {
    if [ "$1" = net8.0 ]; then dotnet "${@:2}"; else mono "${@:2}"; fi
}
