# The flags and their values come from --help, so that they match the installed program.

function __pproftui_flags
    pproftui --help 2>/dev/null | awk -v word=(commandline -ct) '
        /^  -/ {
            flag = $1
            sub(/^ +[^ ]+ +/, "")
            help = $0
            if (word !~ /=/) print flag "\t" help
        }
        /^   / {
            for (i = 1; i <= NF; i += 2) {
                value = $i
                if (sub(/^-/, "", value) && word !~ /=/) print $i "\t" help
                if (index(word, flag) == 1) print flag value
            }
        }'
end

complete -c pproftui -n 'string match -q -- "-*" (commandline -ct)' -a '(__pproftui_flags)'
# A flag with a list of values takes no file.
complete -c pproftui -n 'string match -q -- "-*=*" (commandline -ct); and __pproftui_flags | string length -q' -f
