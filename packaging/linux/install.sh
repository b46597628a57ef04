#!/bin/sh
# Puts the folder that holds this script in the applications menu, and `mindgraph` in ~/.local/bin.
# The folder stays where it is. With --remove, takes both out again. Profiles are never touched.
set -eu
here=$(cd "$(dirname "$0")" && pwd -P)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/mindgraph.desktop
icon=$data/icons/hicolor/scalable/apps/mindgraph.svg
link=$HOME/.local/bin/mindgraph

case ${1:-} in
  --remove)
    rm -f "$entry" "$icon"
    if [ "$(readlink "$link")" = "$here/mindgraph" ]; then rm "$link"; fi
    echo "Removed MindGraph from the menu. Its folder and your profiles are still there."
    exit
    ;;
  "") ;;
  *)
    echo "usage: $0 [--remove]" >&2
    exit 2
    ;;
esac

mkdir -p "$(dirname "$entry")" "$(dirname "$icon")" "$(dirname "$link")"
cp "$here/_internal/mindgraph/assets/icon.svg" "$icon"
# Escaped twice, as the desktop entry format asks: as an argument, and as a string.
program=$(printf '%s' "$here/mindgraph" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
{
  grep -v '^Exec=' "$here/mindgraph.desktop"
  printf 'Exec="%s"\n' "$program"
} >"$entry"
if [ -e "$link" ] && [ "$(readlink "$link")" != "$here/mindgraph" ]; then
  echo "Added MindGraph to the menu. $link is another installation's, and was left alone."
else
  ln -sf "$here/mindgraph" "$link"
  echo "Added MindGraph to the menu, and the command as $link."
fi
