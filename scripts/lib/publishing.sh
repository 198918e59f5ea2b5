# What make-repo and release share: their options, and the signing key. Source it after common.sh.
# shellcheck shell=bash disable=SC2034,SC2154

key='' url='' output=''
work=$(mktemp -d)
trap '[[ ! -d $work/gnupg ]] || gpgconf --homedir "$work/gnupg" --kill all; rm -rf "$work"' EXIT
umask 022

# Takes an option and its value.
take_option() {
    [[ $1 != --help ]] || usage 0
    (($# > 1)) || usage 2
    case $1 in
    --key) key=$2 ;;
    --url) url=${2%/} ;;
    --output) output=$2 ;;
    *) usage 2 ;;
    esac
}

# Leaves the key's fingerprint in $key.
find_key() {
    [[ $key ]] || usage 2
    need_packages gnupg
    local selector=("$key")
    if [[ -f $key ]]; then
        export GNUPGHOME=$work/gnupg
        mkdir -m 700 "$GNUPGHOME"
        gpg --quiet --batch --import "$key"
        selector=()
    fi
    key=$(gpg --with-colons --list-secret-keys "${selector[@]}" | awk -F : '$1 == "fpr" && !seen++ { print $10 }') || true
    [[ $key ]] || die "--key names no secret key"
}
