# Turns the --help of one command into its manual page. Takes name, summary and version.

function roff(text) {
    gsub(/\\/, "\\\\e", text)
    gsub(/-/, "\\\\-", text)
    gsub(/'/, "\\\\(aq", text)
    return "\\&" text
}

function start(title) {
    if (section == "EXAMPLES") print ".fi"
    section = title
    print ".SH " title
    if (section == "EXAMPLES") print ".nf"
}

NR == 1 {
    printf ".TH LOOPFOLD\\-%s 1 \"\" \"%s\" \"User Commands\"\n.nh\n.ad l\n", toupper(name), version
    start("NAME")
    print "loopfold\\-" name " \\- " summary
    start("SYNOPSIS")
    sub(/^Usage: /, "")
}
$0 == "" { if (section == "SYNOPSIS") start("DESCRIPTION"); else gap = 1; next }
/^(Options|Examples):$/ { start(toupper(substr($0, 1, length($0) - 1))); gap = 0; next }
gap { print ".PP"; gap = 0 }

# An option's text starts in column 29, on its own line if the option reaches that far.
section == "OPTIONS" && /^  (-., |    )--/ {
    alone = substr($0, 28, 1) != " " || NF <= 2 + ($1 ~ /,$/)
    option = alone ? $0 : substr($0, 1, 28)
    gsub(/^ +| +$/, "", option)
    print ".TP\n\\fB" roff(option) "\\fR"
    if (!alone) print roff(substr($0, 29))
    next
}
section == "OPTIONS" { sub(/^ +/, "") }
section == "EXAMPLES" { sub(/^  /, "") }
{ print roff($0) }

END {
    start("SEE ALSO")
    print ".BR loopfold (1)"
}
