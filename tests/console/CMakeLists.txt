# Each file runs a real server. The browser draws in software, which keeps every core busy.
# scripts/release-check runs deployments.test.ts.
set(in_browser access authored browser building desk prefabs sculpting tokens window)
foreach(name ghost tiles ${in_browser})
  add_test(NAME Console.${name}
           COMMAND ${NODE_PROGRAM} --import tsx tests/console/${name}.test.ts
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(
    Console.${name}
    PROPERTIES LABELS console ENVIRONMENT
               "VOXELFORGE_BINARY=$<TARGET_FILE:voxelforge>;TSX_TSCONFIG_PATH=tests/console/tsconfig.json")
endforeach()
list(TRANSFORM in_browser PREPEND Console.)
set_tests_properties(${in_browser} PROPERTIES PROCESSORS 2 TIMEOUT 900)
