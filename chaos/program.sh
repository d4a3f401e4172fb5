#!/bin/sh
# The program behind `parley work` in the chaos run. It leaves children in a session and a process group of their own.
# They end by themselves at last, so that a run which fails leaves nothing for long.
read -r title kind ms
(setsid sleep 2400 </dev/null >/dev/null 2>&1 &)
timeout 2400 sleep 2400 </dev/null >/dev/null 2>&1 &
echo "$PARLEY_THREAD_ID#$PARLEY_ATTEMPT Working" >&2
if [ "$kind" = delegate ]; then
  parley delegate "$CHAOS_HELPER" "$title.1 plain 0" --wait >/dev/null 2>&1 || exit
fi
sleep "${ms}e-3"
printf '%s' "$PARLEY_THREAD_ID#$PARLEY_ATTEMPT Done"
