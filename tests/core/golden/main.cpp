// Usage: golden_hashes [flush] [targets] [reference], from the repository's root.
// Holds this build of the core against the golden hashes: as it is, and then under flush-to-zero,
// on every Highway target that the processor has, and in reference mode, if asked.
// Exits with 1 if a hash differs, and with 2 if it could not compare them.
// clang-format off
#include "math/simd_targets.h"
#include <hwy/targets.h>
// clang-format on

#include <cfloat>
#include <fstream>
#include <iostream>
#include <set>
#include <stdexcept>

#include "math/for_each.h"
#include "tests/core/golden/hashing.h"

#if defined(__x86_64__) || defined(_M_X64)
#include <pmmintrin.h>
#endif

namespace {

using namespace VoxelForgeCore::testing;

/// Stops at the first case that differs, since some platforms take minutes over them all.
bool agrees(const std::string& way, bool reference = false) {
  std::ifstream cases(kGoldenCasesFile);
  std::ifstream hashes(kGoldenHashesFile);
  int count = 0;
  std::string expected;
  for (std::string golden; std::getline(cases, golden) && std::getline(hashes, expected); ++count) {
    const std::string found = hashCases(golden, reference);
    if (found != expected + "\n") {
      std::cout << way << ": expected " << expected << ", found " << found;
      return false;
    }
  }
  if (count == 0 || cases || std::getline(hashes, expected)) {
    throw std::runtime_error("expected one hash for each case in " + std::string(kGoldenCasesFile));
  }
  std::cout << way << ": all " << count << " cases agree" << std::endl;
  return true;
}

/// As a game engine may leave its threads. It stays so.
void flushDenormalsToZero() {
#ifdef __aarch64__
  constexpr std::uint64_t kFlushToZero = 1 << 24;
  std::uint64_t modes = 0;
  asm volatile("mrs %0, fpcr" : "=r"(modes));
  asm volatile("msr fpcr, %0" : : "r"(modes | kFlushToZero));
#else
  _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
  const volatile float smallest = FLT_MIN;
  const volatile float half = smallest / 2;
  if (half != 0) {
    throw std::runtime_error("flush-to-zero did not take effect");
  }
}

bool agreesOnEveryTarget() {
#ifdef HWY_COMPILE_ONLY_STATIC
  throw std::runtime_error("this build has only one Highway target");
#else
  bool agreed = true;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    if (target > HWY_AVX2 && VoxelForgeCore::detail::vectorLanes() >= 8) {
      throw std::runtime_error("the Highway target did not change");
    }
    agreed &= agrees(hwy::TargetName(target));
  }
  hwy::SetSupportedTargetsForTest(0);
  return agreed;
#endif
}

}  // namespace

int main(int count, char** arguments) try {
  std::set<std::string> ways(arguments + 1, arguments + count);
  bool agreed = agrees("as built");
  if (ways.erase("targets") != 0) {
    agreed &= agreesOnEveryTarget();
  }
  if (ways.erase("reference") != 0) {
    agreed &= agrees("reference mode", true);
  }
  if (ways.erase("flush") != 0) {
    flushDenormalsToZero();
    agreed &= agrees("flush-to-zero");
  }
  if (!ways.empty()) {
    throw std::runtime_error("expected flush, targets or reference, found " + *ways.begin());
  }
  return agreed ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "golden_hashes: " << error.what() << "\n";
  return 2;
}
