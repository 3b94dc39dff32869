// What a material gets from the terrain's vertices, and what the shader include makes of it.
#include "Materials/MaterialInterface.h"
#include "ShaderCore.h"
#include "tests/unreal_client/hlsl.h"
#include "tests/unreal_client/stage.h"

namespace voxelforge::test {
namespace {

using namespace hlsl;

/// Each slice's red is its id. Green and blue are u and v, and the height is the same everywhere.
const Texture2DArray kIdColours{[](float3 at) { return float4(at.z, at.x, at.y, 0.5F); }};
const Texture2DArray kFlat{[](float3 /*at*/) { return float4(0.5F, 0.5F, 0.8F, 0); }};

class UnrealMaterial : public Stage {
 protected:
  UnrealMaterial() {
    terrain->GroundMaterial = NewObject<UMaterialInterface>(nullptr);
    pack();
  }

  static void forEachDrawnSection(const std::function<void(const FProcMeshSection&)>& visit) {
    for (const UProceduralMeshComponent* component : componentsOf(Layer::drawn)) {
      std::ranges::for_each(component->Sections, visit);
    }
  }

  /// The material that the shader shows at a vertex of the ground near a place.
  static float shadedIdAt(const FVector& place) {
    const FVector up(0, 0, 300);
    const Hit hit = trace(Layer::drawn, place + up, place - up).value();
    const FProcMeshSection& section = hit.component->Sections[hit.section];
    const FVector2D first = section.Uvs[1][hit.vertex];
    const FVector2D last = section.Uvs[2][hit.vertex];
    const FColor weights = section.Colors[hit.vertex];
    return VoxelForgeShade(kIdColours, {}, kFlat, {}, {}, {0, 0, 1}, {first.X, first.Y},
                           {last.X, last.Y},
                           float4(weights.R, weights.G, weights.B, weights.A) / 255.0F)
        .BaseColor.x;
  }
};

TEST_F(UnrealMaterial, UvsKeepEachTrianglesAreaAsHalfFloatsOnBothSidesOfTheOrigin) {
  play();
  int count = 0;
  forEachDrawnSection([&](const FProcMeshSection& section) {
    for (int first = 0; first < section.Indices.Num(); first += 3) {
      const auto areaOf = [&](const auto& points) {
        const auto& a = points[section.Indices[first]];
        const auto& b = points[section.Indices[first + 1]];
        const auto& c = points[section.Indices[first + 2]];
        return (b.X - a.X) * (c.Y - a.Y) - (b.Y - a.Y) * (c.X - a.X);
      };
      ASSERT_NEAR(areaOf(section.Uvs[0]), areaOf(section.Positions) / 1e4, 1e-3);
      ++count;
    }
  });
  EXPECT_GT(count, 50'000);
}

TEST_F(UnrealMaterial, IdsAreConstantOverEachTriangleAndWeightsSumToOne) {
  terrain->bMaterialWeights = true;
  play();
  // One of them lies where the levels of detail meet, so that seams have both materials too.
  terrain->AddRock({-1540, 130, kFloorZ}, 270, 5);
  awaitSequence(awaitEdit(terrain->Paint(kCorner, 300, 4)).Sequence);

  int blendedCount = 0;
  forEachDrawnSection([&](const FProcMeshSection& section) {
    const auto idsAt = [&](int corner) {
      const FVector2D first = section.Uvs[1][section.Indices[corner]];
      const FVector2D last = section.Uvs[2][section.Indices[corner]];
      return std::array{first.X, first.Y, last.X, last.Y};
    };
    for (int corner = 0; corner < section.Indices.Num(); ++corner) {
      ASSERT_EQ(idsAt(corner), idsAt(corner - corner % 3));
      const FColor weights = section.Colors[section.Indices[corner]];
      ASSERT_EQ(weights.R + weights.G + weights.B + weights.A, 255);
      blendedCount += weights.R > 0 && weights.G > 0;
    }
  });
  EXPECT_GT(blendedCount, 100);
  EXPECT_EQ(countOpenEdges(Layer::drawn, 3000), 0);
  EXPECT_FLOAT_EQ(shadedIdAt(kCorner + FVector(31, 47, 0)), 4);
  EXPECT_FLOAT_EQ(shadedIdAt(kCorner + FVector(631, 47, 0)),
                  heard.joins[0].MaterialIds.FindRef(TEXT("stone")));
}

TEST_F(UnrealMaterial, TheDefaultMaterialKeepsItsColoursThoughWeightsAreOn) {
  terrain->bMaterialWeights = true;
  terrain->GroundMaterial = nullptr;
  play();
  ASSERT_THAT(componentsOf(Layer::drawn), testing::Not(testing::IsEmpty()));
  forEachDrawnSection(
      [](const FProcMeshSection& section) { EXPECT_TRUE(section.Uvs[1].IsEmpty()); });
}

TEST_F(UnrealMaterial, TheIncludeIsMappedAndCompilesAsHlsl) {
  EXPECT_EQ(FShaderDirectories::Mappings.at("/Plugin/VoxelForge"),
            "/Game/Plugins/VoxelForge/Shaders");
  const std::string shader = R"(
      #define BRANCH [branch]
      #define UNROLL [unroll]
      #include "VoxelForge.ush"
      #include "VoxelForgeWater.ush"
      Texture2DArray Textures;
      SamplerState Sampler;
      float4 main(float3 At : TEXCOORD0, float4 Weights : COLOR0) : SV_Target {
        return VoxelForgeShade(Textures, Sampler, Textures, Sampler, At, At, At.xy, At.yz, Weights).BaseColor.xyzz +
               VoxelForgeWaterNormal(At.xy, At.yz, At.z).xyzz;
      })";
  const Outcome compiled = run({"glslangValidator", "-D", "-V", "-S", "frag", "-e", "main",
                                "-Iunreal_client/VoxelForge/Shaders", "-o",
                                files.file("shader.spv"), files.write("shader.hlsl", shader)});
  EXPECT_EQ(compiled.exitCode, 0) << compiled.out;
}

TEST(UnrealShader, SharpensWeightsAndLetsTheHigherTextureWinAtABorder) {
  EXPECT_EQ(VoxelForgeShares({0.5, 0.5, 0, 0}, {0.5, 0.5, 1, 1}), float4(0.5, 0.5, 0, 0));
  EXPECT_EQ(VoxelForgeShares({0.7, 0.3, 0, 0}, {0.5, 0.5, 1, 1}), float4(1, 0, 0, 0));
  EXPECT_EQ(VoxelForgeShares({0.5, 0.5, 0, 0}, {0, 1, 1, 1}), float4(0, 1, 0, 0));
  EXPECT_EQ(VoxelForgeShares({0, 0, 0, 1}, {1, 1, 1, 0}), float4(0, 0, 0, 1));
}

TEST(UnrealShader, ProjectsAlongTheNormalWithWallsUpright) {
  const Texture2DArray tilted{[](float3 /*at*/) { return float4(1, 0.5F, 0.8F, 0); }};
  const auto shade = [&](float3 normal) {
    return VoxelForgeShade(kIdColours, {}, tilted, {}, {1, 2, 3}, normal, {6.9999F, 9}, {9, 9},
                           {1, 0, 0, 0});
  };
  EXPECT_EQ(shade({0, 0, 2}).BaseColor, float3(7, 1, 2));
  EXPECT_EQ(shade({-1, 0, 0}).BaseColor, float3(7, 2, -3));
  EXPECT_EQ(shade({0, 1, 0}).BaseColor, float3(7, 1, -3));
  EXPECT_LT(distance(shade({0, 0, 1}).Normal, normalize(float3(1, 0, 1))), 1e-6);
  EXPECT_FLOAT_EQ(shade({1, 1, 1}).Roughness, 0.8F);
}

TEST(UnrealShader, RipplesJoinAcrossTilesAndFollowTheFlow) {
  const float2 flow(1.5F, -0.5F);
  const float3 normal = VoxelForgeWaterNormal({1, 2}, flow, 0.3F);
  EXPECT_LT(distance(normal, VoxelForgeWaterNormal({9, -6}, flow, 0.3F)), 1e-3);
  EXPECT_GT(distance(normal, VoxelForgeWaterNormal({2, 3}, flow, 0.3F)), 1e-2);
  EXPECT_LT(distance(VoxelForgeWaterNormal(flow, flow, 1), VoxelForgeWaterNormal({}, {}, 1)), 1e-4);
}

}  // namespace
}  // namespace voxelforge::test
