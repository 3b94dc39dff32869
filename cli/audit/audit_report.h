// Runs audits and words their results, one line each.
#pragma once

#include <functional>
#include <string>

#include "VoxelForgeCore/floating_islands.h"
#include "VoxelForgeCore/heightfield.h"
#include "cli/arguments/command.h"

namespace voxelforge::cli {

/// `--min-depth`.
Option minimumDepthOption();

/// For one thread at a time.
class AuditReport {
 public:
  /// `printLine` takes each line, without its end, as soon as it is known.
  AuditReport(const Arguments& arguments, std::function<void(const std::string&)> printLine);

  void addRoute(const VoxelForgeCore::RouteAudit& audit);
  /// These run a field's audits of bounds and thickness, but not of its route.
  void addField(const VoxelForgeCore::Heightfield2D& field);
  void addField(const std::string& name, const VoxelForgeCore::FloatingIslandFieldV1& field);

  int audits() const { return audits_; }
  /// Throws Failure if any audit has failed.
  void requirePassed() const;

 private:
  void add(bool passed, const std::string& text);
  void addBounds(const std::string& name, const VoxelForgeCore::BoundsAudit& audit);
  void addThickness(const std::string& name, const char* feature, const char* unit,
                    const VoxelForgeCore::ThicknessAudit& audit);

  double minimumDepth_;
  std::function<void(const std::string&)> printLine_;
  int audits_ = 0;
  int failures_ = 0;
};

}  // namespace voxelforge::cli
