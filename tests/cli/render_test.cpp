#include <array>
#include <cmath>
#include <cstring>
#include <numbers>
#include <set>

#include <stb_image.h>

#include "tests/cli/cli_fixture.h"
#include "tests/support/shore.h"

namespace voxelforge::test {
namespace {

using Pixel = std::array<unsigned char, 3>;

struct Picture {
  int width{};
  int height{};
  std::vector<Pixel> pixels;
};

/// The pixels in which two pictures differ.
struct Blob {
  double area{};
  double x{};
  double y{};
};

Blob difference(const Picture& a, const Picture& b) {
  Blob blob;
  for (int y = 0; y < a.height; ++y) {
    for (int x = 0; x < a.width; ++x) {
      if (a.pixels[y * a.width + x] != b.pixels.at(y * a.width + x)) {
        blob = {blob.area + 1, blob.x + x + 0.5, blob.y + y + 0.5};
      }
    }
  }
  return {blob.area, blob.x / blob.area, blob.y / blob.area};
}

class Render : public CliTest {
 protected:
  Picture render(const Words& arguments) const {
    const std::string path = directory.file("out.png");
    outputOf(runOnWorld("render", arguments + Words{"--out", path}));
    Picture picture;
    stbi_uc* bytes = stbi_load(path.c_str(), &picture.width, &picture.height, nullptr, 3);
    picture.pixels.resize(static_cast<std::size_t>(picture.width) * picture.height);
    std::memcpy(picture.pixels.data(), bytes, picture.pixels.size() * sizeof(Pixel));
    stbi_image_free(bytes);
    return picture;
  }

  /// Checks where a ball of radius 20, alone in the sky, appears in a 200 x 100 picture.
  void expectBall(const Words& view, double x, double y, double radiusPixels) const {
    const Words arguments = view + Words{"--size=200x100"};
    const Blob ball = difference(
        render(arguments), render(arguments + withEdits(sphereLine("add_rock", "130,0,5000", 20))));
    EXPECT_NEAR(ball.x, x, 0.5);
    EXPECT_NEAR(ball.y, y, 0.5);
    EXPECT_NEAR(std::sqrt(ball.area / std::numbers::pi), radiusPixels + 0.3, 0.5);
  }
};

TEST_F(Render, PerspectiveShowsABallAtItsSize) {
  expectBall({"--camera=10,0,5000", "--look-at=130,0,5000", "--fov=90"}, 100, 50,
             100 * std::tan(std::asin(20.0 / 120)));
}

TEST_F(Render, CutAwayIsNotMirroredAndStopsAtItsBox) {
  const Words fromAbove = {"--yaw=90", "--pitch=-90"};
  expectBall(fromAbove + Words{"--box=0,-60,4900,196,38,5100"}, 132, 39, 20);
  // The lower half of the ball faces away from the camera.
  const Words lowerHalf = fromAbove + Words{"--box=0,-60,4900,196,38,4999", "--size=64x64"};
  const Picture cut = render(lowerHalf + withEdits(sphereLine("add_rock", "130,0,5000", 20)));
  EXPECT_EQ(difference(render(lowerHalf), cut).area, 0);
}

TEST_F(Render, SectionsAreToScale) {
  expectBall({"--section=y=12", "--center=100,0,4990", "--extent=200"}, 130, 40, 16);
  expectBall({"--section=z=5000", "--center=150,20,0", "--extent=400"}, 90, 60, 10);
}

TEST_F(Render, TheSeaIsBlueInEveryKindOfPictureAndARoomUnderTheLandIsNot) {
  worldPath = writeShore(directory);
  const Words room = withEdits(sphereLine("carve", "110,0,-80", 12));
  const auto isMiddleBlue = [&](const Words& view) {
    const Pixel pixel = render(view + room + Words{"--size=32x32"}).pixels.at(16 * 32 + 16);
    return pixel[2] > pixel[0] + 40;
  };
  EXPECT_TRUE(isMiddleBlue({"--camera=0,0,-20", "--pitch=-90", "--yaw=0"}));
  EXPECT_TRUE(isMiddleBlue({"--camera=-60,0,-54", "--pitch=-90", "--yaw=0"}));
  EXPECT_FALSE(isMiddleBlue({"--camera=90,0,-10", "--pitch=-90", "--yaw=0"}));
  EXPECT_FALSE(isMiddleBlue({"--camera=110,0,-72", "--pitch=-90", "--yaw=0"}));
  EXPECT_TRUE(isMiddleBlue({"--box=-10,-10,-90,10,10,-55", "--pitch=-90"}));
  EXPECT_FALSE(isMiddleBlue({"--box=100,-10,-100,120,10,-80", "--pitch=-90"}));
  EXPECT_TRUE(isMiddleBlue({"--section=y=0", "--center=0,0,-55", "--extent=32"}));
  EXPECT_FALSE(isMiddleBlue({"--section=y=0", "--center=110,0,-80", "--extent=32"}));
}

TEST_F(Render, ASpawnPointIsACameraAtEyeHeight) {
  worldPath = writeShore(directory);
  const Picture fromSpawn = render({"--spawn=beach", "--size=64x64"});
  const auto differenceFrom = [&](const std::string& yaw) {
    return difference(fromSpawn, render({"--camera=80,10,-27.5", yaw, "--size=64x64"})).area;
  };
  EXPECT_LT(differenceFrom("--yaw=150"), differenceFrom("--yaw=140") / 2);
  EXPECT_THAT(runOnWorld("render", {"--spawn=town", "--out", directory.file("a.png")}),
              ExitsWith(2, "one of beach"));
}

TEST_F(Render, TheSheetIsVariedAndTheSameOnAnyThreads) {
  const Picture sheet = render({"--size=400x330", "--threads=1"});
  EXPECT_EQ(sheet.width, 400);
  EXPECT_EQ(sheet.height, 330);
  EXPECT_GT(std::set(sheet.pixels.begin(), sheet.pixels.end()).size(), 1000U);
  EXPECT_EQ(difference(sheet, render({"--size=400x330", "--threads=3"})).area, 0);
}

TEST_F(Render, RefusesOptionsThatItWouldIgnore) {
  const std::vector<std::pair<Words, std::string>> calls = {
      {{"--camera=0,0,0", "--section=x=0"}, "exactly one"},
      {{"--yaw=10"}, "--yaw"},
      {{"--camera=0,0,9", "--look-at=0,0,9"}, "--look-at"},
      {{"--section=w=0"}, "such as x=0"},
      {{"--size=9000x10"}, "--size"},
      {{"--stratum=1"}, "from 0 to 0"}};
  for (const auto& [arguments, message] : calls) {
    EXPECT_THAT(runOnWorld("render", arguments + Words{"--out", directory.file("a.png")}),
                ExitsWith(2, message));
  }
}

}  // namespace
}  // namespace voxelforge::test
