#!/bin/sh
# The reader of strace output, on small captures whose right values are known.
# shellcheck source=tests/cli/lib.sh
. "${srcdir:?}/tests/cli/lib.sh"

cp -r "$srcdir"/tests/fixtures/strace/* . || exit 99
chmod -R u+w .

# expect_stacks ARG... <STACKS: in any order.
expect_stacks() {
    sort >expected
    run -folded "$@"
    sort -o out out
    expect_output expected
}

describe "-f to a file"
expect_stacks build.txt <<END
make;execve 1000000
make;openat 2000000
make;read 3000000
make;newfstatat 1000000
make;vfork 4000000
make;wait4 5500000000
make;clone 1000000
make;cc;dup2 1000000
make;cc;execve 3000000
make;cc;clone3 1000000
make;cc;openat 5000000000
make;cc;connect 7000000
make;cc;futex 400000000
make;make;unlink 6000000
END
expect_empty err
expect_stacks -sample_index=failed build.txt <<END
make;cc;execve 1
make;cc;connect 1
END

describe "labels"
run -tags -sample_index=calls build.txt
expect_match out ' 3 .*: /src/Makefile$'
expect_match out ' 1 .*: /mnt/café.h$'
expect_match out ' 1 .*: pipe:\[77\]$'
expect_text out ': TCP:[127.0.0.1:4000->127.0.0.1:80]'
expect_match out ' 1 .*: ENOENT$'
expect_match out ' 1 .*: ERESTARTSYS$'
expect_match out ' 8 .*: 100$'
expect_match out ' 9 .*: 1001$'
expect_stacks -sample_index=calls -tagfocus=tid=1002 build.txt <<END
make;cc;openat 1
make;cc;futex 1
END
expect_stacks -sample_index=calls -tagfocus=state=unfinished build.txt <<END
make;cc;futex 1
END
run -folded -tagfocus=pid=100 build.txt
expect_count out '^make;[a-z0-9]* ' 7
expect_count out '' 7

describe "the file that is slow to open"
run_script 'stats by=path\n' -format=csv -focus=openat build.txt
expect_match out '^/mnt/café.h,1,.*5000000000'

describe "line endings, a byte-order mark and gzip"
run -traces build.txt
keep plain
{ printf '\357\273\277' && sed 's/$/\r\n/' build.txt; } | gzip >windows.gz
run -traces windows.gz
expect_output plain
expect_empty err

describe "carriage returns alone"
tr '\n' '\r' <build.txt >returns
run -top returns
expect_error 'line 1: a carriage return'

describe "standard error, with the program's output mixed in"
expect_stacks -sample_index=calls -tagfocus=pid=200 stderr.txt <<END
sh;execve 1
sh;write 1
sh;clone 1
sh;exit_group 1
END
expect_text err "skipped 1 line that cannot be read, line $(grep -n '^main(y)' stderr.txt | cut -d: -f1):"
expect_text err 'strace did not write "main(y)"'
expect_text err '1 call never returned'
expect_stacks -sample_index=calls -tagfocus=pid=201 stderr.txt <<END
sh;cat;execve 1
sh;cat;write 1
sh;cat;openat 1
END

describe "-k, with -r, -n, -i, -Y and nanoseconds, over midnight"
expect_stacks -tagfocus=pid=301 -symbolize=none frames.txt <<END
app;Store::operator+(int) const;unlink;unlink 123
END
expect_stacks -sample_index=calls -tagfocus=pid=300 frames.txt <<END
app;[app];__read;read 1
app;_exit;exit_group 1
END
expect_text err '2 pids have no parent'
run -top frames.txt
expect_text out 'Duration: 1s,'

describe "-ff, in any order, with an execve from a thread"
for order in '400 99 401' '401 99 400' '99 401 400'; do
    for pid in $order; do
        echo "strace -ff file: run.$pid" && cat "ff/run.$pid"
    done >joined
    expect_stacks joined <<END
sh;execve 1000000
sh;vfork 2000000
sh;launcher;execve 3000000
sh;launcher;clone 4000000
sh;launcher;access 6000000
sh;launcher;pause 500000000
sh;app;execve 101000000
sh;app;close 5000000
END
    expect_empty err
    run -top joined
    expect_text out 'Duration: 2s,'
done

describe "one file of -ff"
expect_stacks -tagfocus=pid=400 ff/run.400 <<END
sh;execve 1000000
sh;vfork 2000000
END
expect_text err 'open all the files of -ff together'

describe "a number in the name that is no pid"
echo 'set_tid_address(0x7f00) = 4321' >try.2
expect_stacks -tagfocus=pid=4321 try.2 <<END
[unknown];set_tid_address 1
END
expect_text err 'counts only: for the time spent in each call, run strace with -T'

describe "-p to a process with threads"
cat >attached <<END
strace: Process 50 attached with 2 threads
[pid    51] getppid() = 1 <0.000002>
[pid    50] read(0,  <unfinished ...>
END
expect_stacks -sample_index=calls -tagfocus=pid=50 attached <<END
[unknown];getppid 1
[unknown];read 1
END

describe "a parent that only SIGCHLD names"
cat >filtered <<END
7 execve("/bin/sh", ["sh"], 0x7f /* 1 var */) = 0
8 execve("/proc/self/exe", ["worker"], 0x7f /* 1 var */) = 0
8 symlinkat("a, b", 3</dir>, "link") = 0
8 +++ exited with 0 +++
7 --- SIGCHLD {si_signo=SIGCHLD, si_code=CLD_EXITED, si_pid=8, si_uid=0} ---
END
expect_stacks '-tagfocus=path=^/dir/link$' filtered <<END
sh;worker;symlinkat 1
END

describe "-N, and paths of -y that look like syntax"
cat >named <<'END'
7 execve(pathname="/proc/self/exe", argv=["worker"], envp=0x7f /* 1 var */) = 0 <0.000001>
7 openat(dirfd=AT_FDCWD</a\"b, c>, pathname="x", flags=O_RDONLY) = 3</a\"b, c/x> <0.000002>
7 mmap(addr=NULL, length=1, prot=PROT_READ, flags=MAP_SHARED, fd=3</a\"b, c/x>, offset=0) = 0x7f00 <0.000003>
7 symlinkat(target="t,\"", newdirfd=4</a\"b, c>, linkpath="x") = 0 <0.000004>
7 dup(fd=3</a\"b, c/x>(deleted)) = 5</a\"b, c/x>(deleted) <0.000005>
7 dup2(oldfd=6</d) = 7 (e>, newfd=1) = 1</d) = 7 (e> <0.000006>
7 close(fd=8</[pid 12] read(>) = 0 <0.000007>
END
sed -E 's/(\(|, )[a-z]+=/\1/g' named >unnamed
for file in named unnamed; do
    expect_stacks '-tagfocus=path=^/a"b..c/x$' "$file" <<END
worker;openat 2000
worker;mmap 3000
worker;symlinkat 4000
worker;dup 5000
END
    expect_stacks '-tagfocus=path=^/[^ap]' "$file" <<END
worker;dup2 6000
worker;close 7000
END
    expect_empty err
done

describe "more of the program's output than of strace's"
{ cat unnamed && seq 100; } >chatty
run -top chatty
expect_text out 'of 28us total'
expect_text err 'skipped 100 lines that cannot be read; the first is line 8'

describe "one file of -ff is compressed and cut off"
mkdir parts
cp ff/run.400 parts
{ cat ff/run.99 && seq -f '1700000002.000000 close(%g) = 0 <0.000001>' 20000; } | gzip | head -c 20000 >parts/run.99
run -folded parts
expect_match out ';close [0-9]{7}'
expect_text err 'run.99 is cut off'
if built_with ARCHIVE; then
    keep folder
    tar cf parts.tar parts
    run -folded parts.tar
    expect_output folder
    expect_text err 'run.99 is cut off'
fi

describe "a dump of the bytes written"
cat >dump <<END
execve("/bin/echo", ["echo"], 0x7f /* 1 var */) = 0 <0.000001>
write(1, "hi", 2) = 2 <0.000002>
 | 00000  68 69                                             hi               |
END
expect_stacks dump <<END
echo;execve 1000
echo;write 2000
END
expect_empty err

describe "-r adds up"
printf '     0.000000 close(1) = 0\n     1.500000 close(2) = 0\n     1.500000 close(3) = 0\n' >relative
run -top relative
expect_text out 'Duration: 3s,'

describe "a call that hangs lasts until the capture ends"
cat >hung <<END
7 1700000000.000000 openat(AT_FDCWD, "/fifo", O_RDONLY <unfinished ...>
8 1700000004.000000 close(3) = 0 <0.500000>
END
run -stats -by=path -format=csv hung
expect_match out '^/fifo,1,[0-9.]*,4500000000,'
head -n 1 hung >alone
run -top alone
expect_text err 'no call returned during the capture'

describe "a last line that is cut off"
for rest in '' ') = -1 ENO' ') = 3 <0.0'; do
    { head -n 1 build.txt && printf '100   1700000001.000000 open("x", O_RDONLY%s' "$rest"; } >short
    expect_stacks -sample_index=calls -tagfocus=state=unfinished short <<END
make;open 1
END
    expect_text err '1 call never returned (open of x)'
    [ -z "$rest" ] || expect_text err 'cut off in line 2'
done

describe "a chain of forks without end, and one that is a circle"
awk 'BEGIN { for (i = 1; i < 1000; i++) print i, "fork() =", i + 1 }' >chain
run -folded chain
expect_count out '' 128
expect_text err 'longer chains lack their middle'
printf '1 fork() = 2\n2 fork() = 1\n' >circle
run -top circle
expect_match out '^ *2 .* fork$'

describe "only a summary"
tail -n 5 build.txt >summary
run -top summary
expect_error 'only the summary of strace -c' '-f -ttt -T'

describe "other text with brackets"
printf 'main(int);run(char*) 3\nmain(int);operator=(x) 4\n' >stacks
run -top stacks
expect_match out '^ *3 .* run'

finish
