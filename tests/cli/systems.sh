#!/bin/sh
# setup and packaging/names on other systems, whose tools are mocks; and programs that were built for macOS.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

unset PACKAGE_MANAGER

# mock TOOL [SCRIPT]: its calls are listed in the file "calls".
mock() {
    printf '#!/bin/sh\necho "%s $*" >>"%s/calls"\n%s\n' "$1" "$scratch" "${2-}" >"bin/$1"
    chmod +x "bin/$1"
}

# system KERNEL TOOL...: a fresh clone on a machine with no package, whose PATH leads to no real installer.
system() {
    describe "$*"
    rm -rf bin clone brew
    mkdir -p bin clone/packaging clone/build
    cp "$srcdir/setup" clone
    cp "$srcdir/packaging/names" clone/packaging
    touch clone/configure clone/Makefile.in clone/build/Makefile
    for tool in awk cat dirname env grep mkdir; do
        ln -s "$(command -v $tool)" bin
    done
    mock uname "echo $1"
    mock id 'echo 0'
    mock make
    shift
    for tool; do
        mock "$tool" 'exit 1'
    done
}

set_up() {
    : >calls
    PATH=$scratch/bin clone/setup build >out 2>err
    status=$?
}

system Darwin
mock brew "[ \$1 != --prefix ] || echo '$scratch/brew'"
mkdir -p brew/opt/ncurses
set_up
expect_status 0
expect_empty out
expect_match calls '^brew install autoconf automake pkgconf protobuf-c pcre2 readline libarchive yajl isa-l$'
expect_match calls '^make '
for formula in $(PACKAGE_MANAGER=brew clone/packaging/names build); do
    mkdir -p "brew/opt/$formula"
done
set_up
expect_status 0
expect_no_text calls 'brew install'

system Darwin
mock make 'exit 2'
set_up
expect_status 1
expect_match err '^setup: with Homebrew .* brew install autoconf .* ncurses '

system Linux dpkg-query brew
mock apt-get
set_up
expect_status 0
expect_match calls '^apt-get install .* libncurses-dev .* libyajl-dev '
expect_no_text calls 'brew install'

# advises TEXT PACKAGE: whether the build works or not, setup names what is missing, and installs nothing.
advises() {
    for failure in 0 1; do
        mock make "exit $failure"
        set_up
        expect_status $failure
        expect_match err "^setup: .*$1 .*$2"
        expect_count calls ' (install|add|-S) ' 0
    done
}

system Linux dnf
mock rpm "[ \$3 = zlib-devel ]"
advises 'dnf install' elfutils-devel
expect_no_text err zlib
system Linux zypper apt-get rpm
advises 'zypper install' libprotobuf-c-devel
system Linux pacman
advises 'pacman -S' libelf
system Linux apk
advises 'apk add' musl-fts-dev
system Linux
advises 'with headers, for:' ncursesw

describe 'each row has a name for each system'
sed -n '/^group /,/^END/p' "$srcdir/packaging/names" | awk '!/^END/ { print NF }' | sort -u >out
expect_count out . 1

describe 'the names in messages'
for pair in apt-get=libyajl2 dnf=yajl brew=yajl zypper=libyajl2; do
    PACKAGE_MANAGER=${pair%=*} "$srcdir/packaging/names" yajl.so >out
    expect_match out "^${pair#*=}\$"
done

describe 'a program for macOS before its profile, as go test leaves them'
printf '\317\372\355\376\014\000\000\001' >shop.test
run -top cpu-before.pb.gz
sed "1s,.*,File: shop.test," out >alone
run -top shop.test cpu-before.pb.gz
expect_output alone
if built_with DW; then
    run -disasm=main.parse shop.test cpu-before.pb.gz
    expect_error 'shop.test is a program for macOS'
fi
run -top shop.test
expect_error shop.test program

finish
