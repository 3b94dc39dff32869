# shellcheck shell=bash
# What the scripts for Godot share. Source it after setup.sh. It sets `godot` to the editor.

godot=$(scripts/find-godot)

# Builds the addon's libraries and the named targets, and puts the libraries in the addon.
build_addon() {
  # shellcheck disable=SC2154
  install_packages "${build_packages[@]}"
  command -v npm >/dev/null || install_packages nodejs npm
  local new_build=()
  [[ -f build/CMakeCache.txt ]] || new_build=(-DVOXELFORGE_BUILD_TESTS=OFF)
  cmake --preset release -DVOXELFORGE_GODOT="$godot" "${new_build[@]}" >/dev/null
  cmake --build --preset release --target voxelforge_godot "$@" >&2
  # `install` replaces a file without disturbing a game that has it loaded.
  install -D -C -t godot_client/addons/voxelforge/bin/linux \
    build/lib/libvoxelforge_godot.so build/lib/libvoxelforge_client.so.1
}

# Copies the example game's world into the project at the path, since Godot packs only what is in it.
add_island() {
  local worlds=$1/game/worlds image
  rm -rf "$worlds"
  mkdir -p "$worlds/island"
  cp worlds/island.json "$worlds"
  cp worlds/island/*.{png,stamp} "$worlds/island"
  # Godot would otherwise export a map as a texture, and leave out the file.
  for image in "$worlds"/island/*.png; do
    printf '[remap]\n\nimporter="keep"\n' >"$image.import"
  done
}

# Has the editor scan a project, which a game needs before it can run from its sources.
import_project() {
  # Godot 4.6 aborts as it exits if it first meets an extension during the scan.
  mkdir -p "$1/.godot"
  (cd "$1" && find . -name '*.gdextension' -printf 'res://%P\n') >"$1/.godot/extension_list.cfg"
  "$godot" --headless --quiet --path "$1" --import
}

# Copies the example game, with the tests' scripts under res://tests, to a new project at the path.
copy_project() {
  rm -rf "$1"
  mkdir -p "$1"
  cp -R godot_client/{addons,game,project.godot} "$1"
  cp -R tests/godot_client/scripts "$1/tests"
  add_island "$1"
}

# Builds the addon and the server, and sets `project` to such a copy that is ready to run.
prepare_project() {
  project=build/godot-project
  build_addon voxelforge
  copy_project "$project"
  import_project "$project"
}
