// Files in the repository that the code writes.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

#include "tests/support/temp_dir.h"

namespace VoxelForgeCore::testing {

/// Fails unless the file holds `text`. With UPDATE_GENERATED set, it writes the file first.
inline void expectGenerated(const std::string& path, const std::string& text) {
  if (std::getenv("UPDATE_GENERATED") != nullptr) {
    std::ofstream(path, std::ios::binary) << text;
  }
  EXPECT_EQ(voxelforge::test::readFile(path), text)
      << path << " differs from what the code gives. If that is intended, run:\n"
      << "  UPDATE_GENERATED=1 build/bin/core_tests --gtest_filter='Generated*'";
}

}  // namespace VoxelForgeCore::testing
