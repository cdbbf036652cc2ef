#!/bin/bash
# Runs `scalerace diff` for action.yml, and reports in the job's summary, annotations and one comment.
set -euo pipefail

most_bytes=65000 # GitHub refuses a comment of over 65,536 characters
base_tree=.scalerace-base
work=$(mktemp -d "$RUNNER_TEMP/scalerace.XXXXXX")
report=$work/report.md
event() { jq -r "$1 // empty" "$GITHUB_EVENT_PATH"; }

# The arguments are this script's own words, never a user's.
refuse() {
  echo "::error title=scalerace::$*"
  echo exit-code=2 >>"$GITHUB_OUTPUT"
  exit 2
}

# lines_of ARRAY TEXT: the lines that are not blank, trimmed.
lines_of() { mapfile -t "$1" < <(sed -E 's/^\s+|\s+$//g; /^$/d' <<<"$2"); }

# A pull request's base.sha may be older than what it is merged with, and would blame it for others' commits.
find_base_commit() {
  local parents
  base_commit=$(event .merge_group.base_sha)
  [[ -z $base_commit ]] || return 0
  mapfile -t parents < <(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p')
  [[ ${#parents[@]} == 2 && ${parents[1]} == "$(event .pull_request.head.sha)" ]] ||
    refuse "The checkout is not the pull request's merge commit. Run actions/checkout first, on pull_request and without ref."
  base_commit=${parents[0]}
}

check_out_base() {
  find_base_commit
  git cat-file -e "$base_commit^{commit}" 2>/dev/null || git fetch --quiet --no-tags --depth=1 origin "$base_commit" ||
    refuse "The base could not be fetched. Give actions/checkout fetch-depth: 2."
  git worktree add --quiet --detach "$base_tree" "$base_commit"
  trap 'git worktree remove --force "$base_tree"' EXIT
}

# A path that only one side has is one that the pull request adds or deletes.
add_sides() {
  local paths bases path
  lines_of paths "$INPUT_PATH"
  lines_of bases "$INPUT_BASE"
  [[ -z $INPUT_PLAN ]] || arguments+=("--plan=$INPUT_PLAN")
  if ((${#bases[@]} > 0)); then
    arguments+=("${bases[@]/#/--base=}" "${paths[@]/#/--head=}")
  elif ((${#paths[@]} > 0)); then
    check_out_base
    for path in "${paths[@]}"; do
      [[ $path != /* ]] || refuse "Give each path from the repository's root, or give base too."
      [[ ! -e $base_tree/$path ]] || arguments+=("--base=$base_tree/$path")
      [[ ! -e $path && -e $base_tree/$path ]] || arguments+=("--head=$path")
    done
  elif [[ -z $INPUT_PLAN ]]; then
    refuse "Give path or plan."
  fi
}

compare() {
  local program=(env -u GH_TOKEN "$INPUT_PROGRAM") own=$RUNNER_TEMP/scalerace-program
  [[ -n $INPUT_PROGRAM ]] || program=(env -u GH_TOKEN "LD_LIBRARY_PATH=$own/lib" "$own/bin/scalerace")
  "${program[@]}" diff --format=markdown "--annotations=$work/annotations.txt" "${arguments[@]}" >"$report" 2>"$work/errors" ||
    status=$?
  # Indented text is code in Markdown, whatever it holds.
  [[ -s $report ]] || { printf '**The change could not be judged.**\n\n' && sed 's/\r/ /g; s/^/    /' "$work/errors"; } >"$report"
}

# The runner obeys no command between these two lines.
show_as_text() {
  local token
  token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  echo "::stop-commands::$token"
  cat "$@"
  printf '\n::%s::\n' "$token"
}

# Each gate of a repository has a comment of its own.
keep_comment() {
  local number=$1 marker id issues=repos/$GITHUB_REPOSITORY/issues
  # Without these, gh would send the token of an Enterprise Server to github.com.
  local -x GH_HOST=${GITHUB_SERVER_URL#*://} GH_ENTERPRISE_TOKEN=$GH_TOKEN
  marker="<!-- scalerace $(sha256sum <<<"$GITHUB_WORKFLOW $GITHUB_JOB $MATRIX $INPUT_PATH $INPUT_PLAN" | cut -c1-12) -->"
  jq -Rs --arg marker "$marker" --argjson most "$most_bytes" '
    until(utf8bytelength <= $most; .[:length * 0.99 | floor]) as $kept
    | {body: "\($marker)\n\($kept)\(if $kept == . then "" else "\n\nThe summary of the job has the rest." end)"}' \
    "$report" >"$work/comment.json" || return
  # Anyone can write the marker. An app's token has no user, and comments as a bot.
  gh api user >"$work/user.json" 2>/dev/null || echo '{}' >"$work/user.json"
  id=$(gh api --paginate "$issues/$number/comments" | jq -s --arg marker "$marker" --slurpfile me "$work/user.json" '
    first(add[] | select((.body | startswith($marker)) and
      if $me[0].login then .user.login == $me[0].login else .user.type == "Bot" end) | .id)') || return
  if [[ -n $id ]]; then
    gh api --method PATCH "$issues/comments/$id" --input "$work/comment.json" >/dev/null
  else
    gh api --method POST "$issues/$number/comments" --input "$work/comment.json" >/dev/null
  fi
}

number=$(event .pull_request.number)
if [[ -z $number && $GITHUB_EVENT_NAME != merge_group && -z $INPUT_BASE && ( -n $INPUT_PATH || -z $INPUT_PLAN ) ]]; then
  echo "This is no pull request, so nothing is compared. The program is cached for those to come."
  exit 0
fi

status=0
lines_of arguments "$INPUT_ARGUMENTS"
add_sides
compare
show_as_text "$report"
if [[ -f $work/annotations.txt ]]; then
  cat "$work/annotations.txt"
elif ((status != 0)); then
  echo "::error title=scalerace::The change could not be judged. The job's summary says why."
fi
head -c 1000000 "$report" >>"$GITHUB_STEP_SUMMARY" # GitHub drops one of over 1 MiB
printf 'exit-code=%s\nreport=%s\n' "$status" "$report" >>"$GITHUB_OUTPUT"
if [[ -n $number && $INPUT_COMMENT == true ]] && ! keep_comment "$number"; then
  echo "::warning title=scalerace::The comment could not be written. It needs pull-requests: write, which a pull request from a fork lacks."
fi
exit "$status"
