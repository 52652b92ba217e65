# What ./dev needs from the system, and how it gets it. Sourced by ./dev.
# shellcheck shell=bash

is_debian() { [[ -e /etc/debian_version ]] && command -v apt-get >/dev/null; }

# Debian's python3-* packages serve /usr/bin/python3, which need not be the python3 on PATH.
python=python3
if is_debian; then python=/usr/bin/python3; fi

has_program() { PATH=$PATH:/usr/sbin:/sbin command -v "$1" >/dev/null; }
has_file() { [[ -e $1 ]]; }
has_module() { "$python" -c "import importlib.util as u; exit(not u.find_spec('$1'))" 2>/dev/null; }
has_header() {
    local prefix prefixes
    IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}"
    for prefix in "${prefixes[@]}"; do
        if [[ -e $prefix/include/$1 ]]; then return 0; fi
    done
    "${CC:-cc}" -E - <<<"#include <$1>" >/dev/null 2>&1
}
has_firefox() { has_program firefox-esr || has_program firefox; }
has_hdf5() { has_program h5pcc || [[ -n ${HDF5_ROOT:-} ]]; }

# Group, need, Debian package, and the probe that finds it however it was installed. Without an
# optional one, the program or its build is slower, it reads no archives, or a test is skipped.
dependencies() {
    cat <<'END'
build  required  gcc                    program cc
build  required  g++                    program c++
build  required  make                   program make
build  required  cmake                  program cmake
build  required  libopenmpi-dev         program mpicc
build  required  openmpi-bin            program mpiexec
build  required  libhdf5-openmpi-dev    hdf5    h5pcc
build  required  libcjson-dev           header  cjson/cJSON.h
build  required  libxxhash-dev          header  xxhash.h
build  required  zlib1g-dev             header  zlib.h
build  optional  libisal-dev            header  isa-l/igzip_lib.h
build  optional  libarchive-dev         header  archive.h
build  optional  ccache                 program ccache
test   required  libarchive-dev         header  archive.h
test   required  zip                    program zip
test   required  libarchive-tools       program bsdtar
test   required  zstd                   program zstd
test   required  libcmocka-dev          header  cmocka.h
test   required  hdf5-tools             program h5diff
test   required  netcdf-bin             program ncdump
test   required  acl                    program setfacl
test   required  pkg-config             program pkg-config
test   required  python3-pytest         module  pytest
test   required  python3-h5py           module  h5py
test   required  python3-pandas         module  pandas
test   required  python3-xarray         module  xarray
test   required  python3-h5netcdf       module  h5netcdf
test   required  python3-scipy          module  scipy
test   required  python3-jsonschema     module  jsonschema
test   required  python3-matplotlib     module  matplotlib
test   required  python3-pip            module  pip
test   required  python3-setuptools     module  setuptools
test   required  python3-wheel          module  wheel
test   optional  python3-selenium       module  selenium
test   optional  chromium               program chromium
test   optional  chromium-driver        program chromedriver
test   optional  poppler-utils          program pdftotext
test   optional  slurmctld              program slurmctld
test   optional  slurmd                 program slurmd
test   optional  slurm-client           program sbatch
test   optional  iproute2               program ip
test   optional  man-db                 program man
lint   required  git                    program git
lint   required  clang-format           program clang-format
lint   required  clang-tidy             program clang-tidy
lint   required  shellcheck             program shellcheck
lint   required  flake8                 module  flake8
lint   required  mypy                   module  mypy
bench  required  time                   file    /usr/bin/time
bench  optional  python3-lxml           module  lxml
deb    required  dpkg-dev               program dpkg-shlibdeps
deb    required  file                   program file
deb    required  git                    program git
mpich  required  mpich                  program mpiexec.mpich
mpich  required  libhdf5-mpich-dev      program h5pcc.mpich
clang  required  clang                  program clang
arm    required  g++-aarch64-linux-gnu  program aarch64-linux-gnu-g++
arm    required  qemu-user              program qemu-aarch64
gecko  optional  firefox-esr            firefox firefox
END
}

# missing NEED GROUP...: a line of "package (what was looked for)" for each that is absent.
missing() {
    local wanted=$1 group need package kind name
    shift
    while read -r group need package kind name; do
        if [[ " $* " == *" $group "* && $need == "$wanted" ]] && ! "has_$kind" "$name"; then
            echo "$package ($name)"
        fi
    done < <(dependencies)
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"
}

# Releases differ in what they package, so a name that apt cannot install is left out.
install_packages() {
    local package available=()
    say "installing with apt-get$( ((EUID == 0)) || echo ' and sudo'): $*"
    apt_get update || return
    for package; do
        if [[ $(LC_ALL=C apt-cache policy "$package") == *Candidate:\ [0-9]* ]]; then
            available+=("$package")
        fi
    done
    apt_get install -y --no-install-recommends "${available[@]}" >/dev/null
}

# require GROUP...: installs what is missing where it can, and otherwise names it.
require() {
    local packages absent
    mapfile -t packages < <({ missing required "$@" && missing optional "$@"; } | cut -d' ' -f1)
    if ((${#packages[@]} == 0)); then return; fi
    if is_debian && { ((EUID == 0)) || has_program sudo; }; then
        install_packages "${packages[@]}" || say "the installation failed"
    fi
    absent=$(missing optional "$@")
    if [[ -n $absent ]]; then say "going on without:"$'\n'"$absent"; fi
    absent=$(missing required "$@")
    if [[ -n $absent ]]; then
        fail "install these (Debian's names) or load their modules; see docs/install.md:"$'\n'"$absent"
    fi
}
