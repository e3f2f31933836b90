#!/bin/bash
# Fuzzes each reader of logs under AddressSanitizer and UBSan: bench/fuzz_logs.sh [SECONDS_EACH [PARSER...]]
# Needs clang-19, libclang-rt-19-dev and utmpdump. Corpora and findings stay in build/fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-60}
parsers=("${@:2}")
((${#parsers[@]})) || parsers=(csv json last wtmp time)
out=build/fuzz
samples=tests/fixtures/logs

mkdir -p $out/{csv,json,last,wtmp,time}
printf '#include "%s"\n' bench/fuzz_logs.cpp collectors/importers/*.cpp models/values/{text,time,zone}.cpp >$out/all.cpp
clang++-19 -std=c++20 -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  -DROUSE_LIBFUZZER -I. $out/all.cpp -o $out/fuzz_logs -lboost_json -lcctz -lcsv -lfmt -licuuc

cp $samples/*.csv $out/csv
cp $samples/*.json $out/json
cp $samples/last_* $out/last
printf '[%s] [00100] [ts/0] [%-8s] [pts/0       ] [ ] [0.0.0.0] [2025-03-04T%s:00:00,000000+00:00]\n' \
  2 reboot 07 7 alice 08 8 '' 09 1 shutdown 10 | utmpdump --reverse >$out/wtmp/seed
printf '%s' 'Tue, 04 Mar 2025 2:05:00.5 PM GMT+01:00' >$out/time/spelled
printf '%s' '1741097100.75' >$out/time/counted

for parser in "${parsers[@]}"; do
  $out/fuzz_logs "$out/$parser" -max_total_time="$seconds" -max_len=2000 -timeout=10 -artifact_prefix=$out/ \
    2>"$out/$parser.log" || { tail -n 40 "$out/$parser.log"; exit 1; }
  echo "$parser: $(tail -n 1 "$out/$parser.log")"
done
