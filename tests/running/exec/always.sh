#!/bin/sh
# always.sh DECISIONS ANSWER [FIELDS]: gives one answer to every question. Notes each start and question in
# the file `heard`. FIELDS are added to the declaration.
echo start >>heard
read -r line
printf '{"version": 1, "decisions": [%s]%s}\n' "$1" "${3:+, $3}"
while read -r line; do
  printf '%s %s\n' $$ "$line" >>heard
  id=${line#*'"id":'}
  printf '{"id": %s, "answer": %s}\r\n' "${id%%,*}" "$2"
done
