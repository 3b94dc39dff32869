#include "cli/audit/audit_report.h"

#include <algorithm>

#include <fmt/format.h>

namespace voxelforge::cli {

using namespace VoxelForgeCore;

namespace {

const char* describeControl(bool rejected) {
  return rejected ? "" : "; its negative control was not caught";
}

}  // namespace

Option minimumDepthOption() {
  return {"--min-depth", "RATIO", "The least depth over diameter of an island (default: 0.7)"};
}

AuditReport::AuditReport(const Arguments& arguments,
                         std::function<void(const std::string&)> printLine)
    : minimumDepth_(arguments.number("--min-depth", 0.01, 2).value_or(0.7)),
      printLine_(std::move(printLine)) {}

void AuditReport::add(bool passed, const std::string& text) {
  ++audits_;
  failures_ += passed ? 0 : 1;
  printLine_((passed ? "pass  " : "FAIL  ") + text);
}

void AuditReport::addRoute(const RouteAudit& audit) { add(audit.passed(), describeAudit(audit)); }

void AuditReport::addBounds(const std::string& name, const BoundsAudit& audit) {
  std::string finding = fmt::format("{} samples in {} boxes", audit.samples, audit.boxes);
  if (const std::optional<Vec3i> place = audit.escapeQ) {
    finding = fmt::format("the density at subvoxel {},{},{} is outside its interval", place->x,
                          place->y, place->z);
  }
  add(audit.passed(),
      fmt::format("bounds of {}: {}{}", name, finding, describeControl(audit.controlRejected)));
}

void AuditReport::addThickness(const std::string& name, const char* feature, const char* unit,
                               const ThicknessAudit& audit) {
  if (audit.features.empty()) {
    return;
  }
  const auto worst = std::ranges::min(
      audit.features, {}, [](const auto& one) { return std::pair(one.passed, one.thickness); });
  add(audit.passed(),
      fmt::format("thickness of {}: the least is {:.2f} {}, at {} {}{}", name, worst.thickness,
                  unit, feature, worst.id, describeControl(audit.controlRejected)));
}

void AuditReport::addField(const Heightfield2D& field) {
  const std::string name = fmt::format("assembly stratum {}", field.stratum().id);
  addBounds(name, AuditHeightfieldBounds(field));
  // Earlier evaluators promise no thickness.
  if (field.manifest().evaluatorVersion >= 4) {
    addThickness(name, "overhang", "voxels", AuditHeightfieldShelfThickness(field));
  }
}

void AuditReport::addField(const std::string& name, const FloatingIslandFieldV1& field) {
  addBounds(name, AuditFloatingIslandBounds(field));
  addThickness(name, "island", "diameters", AuditFloatingIslandThickness(field, minimumDepth_));
}

void AuditReport::requirePassed() const {
  if (failures_ > 0) {
    throw Failure(fmt::format("{} of {} audits failed", failures_, audits_));
  }
}

}  // namespace voxelforge::cli
