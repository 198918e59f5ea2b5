# What the tests of live images share. Source it after lib.sh.
# shellcheck shell=bash disable=SC2034,SC2154

need_packages qemu-system-x86 ovmf
find_debs 12

# The image runs the script that qemu hands it, prints to the second serial port, and powers off.
write_overlay() {
    local units=$work/overlay/etc/systemd/system
    mkdir -p "$units/multi-user.target.wants" "$work/overlay/root"
    cp "${debs[@]}" "$work/overlay/root"
    cat >"$units/examine.service" <<'END'
[Unit]
After=lanewise-register.service
SuccessAction=poweroff-immediate
FailureAction=poweroff-immediate
[Service]
Type=oneshot
ExecStartPre=modprobe qemu_fw_cfg
ExecStart=sh -c 'sh /sys/firmware/qemu_fw_cfg/by_name/opt/lanewise/raw >/dev/ttyS1 2>&1'
Environment=HOME=/root
END
    ln -s ../examine.service "$units/multi-user.target.wants"
}

# make_image OPTION... has pocl in it.
make_image() {
    quietly "$project/scripts/make-live-image" --include pocl-opencl-icd --overlay "$work/overlay" \
        --output "$work/live.iso" "$@"
}

# boot bios|uefi|secure disc|usb CPU COMMANDS leaves their output in $work/output.
boot() {
    local options=() firmware=/usr/share/OVMF/OVMF keys=''
    [[ $1 != secure ]] || keys=.ms options+=(-global 'driver=cfi.pflash01,property=secure,value=on')
    [[ $1 == bios ]] || options+=(-machine 'q35,smm=on'
        -drive "if=pflash,format=raw,readonly=on,file=${firmware}_CODE_4M$keys.fd"
        -drive "if=pflash,format=raw,snapshot=on,file=${firmware}_VARS_4M$keys.fd")
    case $2 in
    disc) options+=(-cdrom "$work/live.iso") ;;
    usb) options+=(-drive "if=none,id=stick,format=raw,snapshot=on,file=$work/live.iso" -device qemu-xhci
        -device 'usb-storage,drive=stick,bootindex=0') ;;
    esac
    echo "$4" >"$work/script"
    quietly timeout 3600 qemu-system-x86_64 -accel tcg -cpu "$3" -m 3072 -nic none -display none -no-reboot \
        "${options[@]}" -fw_cfg "opt/lanewise,file=$work/script" -serial "file:$work/console" -serial "file:$work/output"
}

printed() {
    prints "$1" cat "$work/output"
}

examine='lanewise selftest; cat /var/lib/lanewise/record; clinfo --list; dpkg --verify pocl-opencl-icd'

check_outcome() {
    check "$1: the self-test passes on $2" printed "Variant $2 .*The self-test passed"
    check "$1: the record is this CPU's" printed "signature = GenuineIntel-[-0-9a-f]*$2.*variant = $2"
    check "$1: Lanewise comes before pocl" printed 'Platform #0: Lanewise.*Platform #1: Portable'
    check "$1: pocl's files are as they were" fails printed 'pocl\.icd'
}
