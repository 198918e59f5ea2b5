# The parts of a release, each built once for a commit and kept in build-release/. Source it after common.sh.
# shellcheck shell=bash disable=SC2154

# Prints the directory for the commit $LANEWISE_COMMIT, or else the last one, whose source/ holds its files.
commit_directory() {
    local commit directory
    commit=$(git -C "$project" rev-parse --verify --quiet "${LANEWISE_COMMIT:-HEAD}^{commit}") ||
        die "$project has no commit ${LANEWISE_COMMIT:-}; a release is made from a clone"
    directory=$project/build-release/$commit
    if [[ ! -d $directory/source ]]; then
        rm -rf "$directory"
        mkdir -p "$directory/draft"
        git -C "$project" archive "$commit" | tar -C "$directory/draft" -xf - || return
        mv "$directory"/{draft,source}
    fi
    echo "$directory"
}

# part NAME prints the directory of that part's files. scripts/lib/build-in-chroot lists the names.
part() {
    local directory
    directory=$(commit_directory) || return
    if [[ ! -d $directory/$1 ]]; then
        echo "Building $1, with its log in $directory/$1.log" >&2
        rm -rf "$directory/$1.draft"
        mkdir "$directory/$1.draft"
        if ! "$directory/source/scripts/lib/build-in-chroot" "$1" "$directory/$1.draft" &>"$directory/$1.log" </dev/null; then
            tail -n 30 "$directory/$1.log" >&2
            die "the build of $1 failed"
        fi
        mv "$directory/$1.draft" "$directory/$1"
    fi
    echo "$directory/$1"
}
