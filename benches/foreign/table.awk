# Turns lines of `WORKLOAD CODEC enc|dec NANOSECONDS` into a Markdown table, and two geometric means.
# Set `language`, and `rival` and `rival_name` for the usual codec. The others are `generated` and `limit`.

function shown(nanos) { return nanos ? sprintf(nanos < 100 ? "%.1f" : "%.0f", nanos) : "-" }
function cell(row, codec) { return time[row, codec, "dec"] ? shown(time[row, codec, "enc"]) " / " shown(time[row, codec, "dec"]) : "" }

$1 != rows[count] { rows[++count] = $1 }
{ time[$1, $2, $3] = $4 }
$1 ~ /^(frame|roster|mesh)$/ { logs[$2] += log($4) / 6 }
END {
    print "| " language ", ns to encode / decode | Generated | " rival_name " | Limit by hand |\n|---|--:|--:|--:|"
    for (i = 1; i <= count; i++) print "| " rows[i] " | " cell(rows[i], "generated") " | " cell(rows[i], rival) " | " cell(rows[i], "limit") " |"
    printf "\nGenerated %s is %.2f times as fast as %s, and takes %.2f times as long as the limit.\n",
        language, exp(logs[rival] - logs["generated"]), rival_name, exp(logs["generated"] - logs["limit"])
}
