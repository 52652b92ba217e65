# Runs in the virtual machine of two-nfs-nodes. `run` sets $program and $inputs.
# shellcheck shell=bash disable=SC2154
passed=0 failed=0

# check TITLE COMMAND...
check() {
    if "${@:2}" >/tmp/log 2>&1; then
        echo "ok: $1" && passed=$((passed + 1))
    else
        echo "FAILED: $1" && cat /tmp/log && failed=$((failed + 1))
    fi
}

# aggregate RANKS ARGUMENT...: even ranks are on one client, and odd ranks on the other.
aggregate() {
    timeout 200 mpirun -n "$1" on-node "$program" aggregate -q --allow-rejected "${@:2}" </dev/null
}

is_clean() { ! compgen -G '/export/.[!.]*'; }
is_whole() { h5diff /tmp/whole.h5 "/export/$1" && "$program" verify "/export/$1" && is_clean; }

# writes_whole RANKS STORE ARGUMENT...
writes_whole() { aggregate "$1" -o "${@:2}" && is_whole "$2"; }

# The second client has the name of an older store in its cache, and that file still exists.
updates() {
    local store=update-$1.h5
    NODE=0 on-node "$program" aggregate -q --allow-rejected "${parts[0]}" -o "$store" &&
        ln "/nfs0/$store" "/nfs0/$store.kept" &&
        NODE=1 on-node "$program" verify "$store" &&
        NODE=0 on-node "$program" aggregate -q --allow-rejected "${parts[@]:0:half}" -o "$store" &&
        writes_whole "$1" "$store" --update "${parts[@]:half}"
}

spills() { LOOPFOLD_BATCH_BYTES=200000 "$@"; }

# stops_when_full RANKS KIBIBYTES ARGUMENT...: with that much room left on the server.
stops_when_full() {
    local status=0 size
    cp /tmp/first.h5 /nfs0/full.h5 && fallocate -l "$2"KiB /export/room || return
    for size in 64M 4M 256K 16K 1K; do
        while fallocate -l $size "/export/filler-$((++fillers))" 2>/dev/null; do :; done
    done
    rm /export/room && sync
    aggregate "$1" "$inputs" -o full.h5 --update "${@:3}" 2>/tmp/errors || status=$?
    rm /export/filler-* && sync
    cat /tmp/errors
    ((status == 1)) && [[ $(grep -c 'loopfold: error:' /tmp/errors) == 1 ]] &&
        grep -q 'No space left' /tmp/errors && cmp /tmp/first.h5 /export/full.h5
}

clears_a_killed_job() {
    OMPI_MCA_sharedfp=individual mpirun -n 2 on-node "$program" aggregate -q "$inputs" \
        -o killed.h5 </dev/null &
    local launcher=$!
    until compgen -G '/export/.killed.h5.tmp-*.data.1'; do kill -0 $launcher || return; done
    # shellcheck disable=SC2046
    kill -KILL $(cat /proc/$launcher/task/*/children)
    ! wait $launcher && ! is_clean && writes_whole 2 killed.h5 "$inputs"
}

keeps_the_acl() {
    cp /tmp/first.h5 /export/acl.h5 && chgrp 4321 /export/acl.h5 && chmod 600 /export/acl.h5 &&
        setfacl -m user:1234:rw /export/acl.h5 && getfacl -n /export/acl.h5 >/tmp/acl &&
        writes_whole 2 acl.h5 --update "$inputs" && getfacl -n /export/acl.h5 | diff /tmp/acl -
}

mapfile -t parts < <(find "$inputs" -mindepth 1 -maxdepth 1 -type d | sort)
half=$((${#parts[@]} / 2))
"$program" aggregate -q --allow-rejected "$inputs" -o /tmp/whole.h5 2>/dev/null
"$program" aggregate -q --allow-rejected "${parts[0]}" -o /tmp/first.h5 2>/dev/null
"$program" aggregate -q --allow-rejected "${parts[@]:1}" -o /nfs0/rest.h5 2>/dev/null
kibibytes=$(($(stat -c %s /tmp/whole.h5) / 1024))

for ranks in 2 4; do
    check "$ranks ranks" writes_whole $ranks plain-$ranks.h5 "$inputs"
    check "$ranks ranks, compressed and with a hint" \
        writes_whole $ranks small-$ranks.h5 "$inputs" --compress --hint striping_factor=2
    check "$ranks ranks, by an update" updates $ranks
    check "$ranks ranks, full early" stops_when_full $ranks $((kibibytes / 10))
    check "$ranks ranks, full late" stops_when_full $ranks $((kibibytes * 9 / 10))
done
check "a merge" writes_whole 2 merged.h5 /tmp/first.h5 rest.h5
check "spilled rows" spills writes_whole 2 spilled.h5 "$inputs" --compress
check "spilled rows, full" spills stops_when_full 2 $((kibibytes / 10))
check "a killed job" clears_a_killed_job
check "group and ACL" keeps_the_acl
echo "$passed passed, $failed failed"
((failed == 0))
