// A sheet of six pictures. Each caption holds the options that draw that picture alone.
#include <algorithm>

#include <fmt/format.h>

#include "cli/render/scout.h"
#include "cli/render/views.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

constexpr int kGapPixels = 2;
/// Of the ground that the cut-away and the sections cover.
constexpr double kWidthVoxels = 576;
constexpr double kDepthVoxels = 352;

std::string formatPosition(const Vector& position) {
  return fmt::format("{},{},{}", position.x + 0.0, position.y + 0.0, position.z + 0.0);
}

Image perspectivePanel(const RenderJob& job, const Viewpoint& viewpoint) {
  Image image = renderPerspective(job, viewpoint, kDefaultFieldOfView);
  addCaption(image, fmt::format("--camera {} --yaw {} --pitch {}", formatPosition(viewpoint.eye),
                                viewpoint.heading.yaw, viewpoint.heading.pitch));
  return image;
}

Image cutAwayPanel(const RenderJob& job, const StratumInfo& stratum, const Vector& centre) {
  // Just under the top, so as to leave out the upper side of the stratum's roof.
  const double top = stratum.topZ - (stratum.openSky ? 0 : 2);
  const VoxelBox box = fitToFloors(
      job.source.view(),
      {{centre.x - kWidthVoxels / 2, centre.y - kDepthVoxels / 2, 1.0 * stratum.bottomZ},
       {centre.x + kWidthVoxels / 2, centre.y + kDepthVoxels / 2, top}});
  Image image = renderCutAway(job, box, kDefaultCutAwayHeading, std::nullopt);
  addCaption(image, fmt::format("--box {},{}", formatPosition(toVector(box.low)),
                                formatPosition(toVector(box.high))));
  return image;
}

Image sectionPanel(const RenderJob& job, const Section& section) {
  Image image = renderSection(job, section);
  addCaption(image, fmt::format("--section {}={} --center {} --extent {}", "xyz"[section.axis],
                                section.centre[section.axis] + 0.0, formatPosition(section.centre),
                                section.widthVoxels));
  return image;
}

}  // namespace

Image renderSheet(const RenderJob& job, const StratumInfo& stratum) {
  const ImageSize size{(job.size.width - kGapPixels) / 2, (job.size.height - 2 * kGapPixels) / 3};
  const RenderJob panel{job.source, size, job.threads};
  const Viewpoint standing = standingViewpoint(job.source.view(), stratum);
  const Vector middle(standing.eye.x, standing.eye.y, (stratum.topZ + stratum.bottomZ) * 0.5);
  const double width = std::max(
      kWidthVoxels, std::round((stratum.topZ - stratum.bottomZ + 32.0) * size.width / size.height));

  Image sheet(job.size);
  const auto place = [&](int column, int row, const Image& image) {
    paste(sheet, image, column * (size.width + kGapPixels), row * (size.height + kGapPixels));
  };
  place(0, 0, perspectivePanel(panel, standing));
  place(1, 0, perspectivePanel(panel, vantageViewpoint(job.source.view(), stratum)));
  place(0, 1, cutAwayPanel(panel, stratum, middle));
  place(1, 1, sectionPanel(panel, {2, standing.eye - Vector(0, 0, 2), width}));
  place(0, 2, sectionPanel(panel, {1, middle, width}));
  place(1, 2, sectionPanel(panel, {0, middle, width}));
  return sheet;
}

}  // namespace voxelforge::cli
