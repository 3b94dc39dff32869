#include "cli/audit/audit_report.h"
#include "cli/commands/commands.h"
#include "cli/io/input_file.h"
#include "cli/io/output_file.h"
#include "cli/io/streams.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

std::string planAssembly(const std::string& json, const std::string& name, AuditReport& report) {
  std::string error;
  const WorldAssemblyManifest manifest = valueOrFail(PlanWorldAssembly(json, error), name, error);
  for (std::size_t index = 0; index < manifest.plan.strata.size(); ++index) {
    const Heightfield2D field(manifest, index);
    report.addField(field);
    if (!field.stratum().route.points.empty()) {
      report.addRoute(AuditHeightfieldRoute(field));
    }
  }
  return manifest.toJson();
}

std::string planCluster(const std::string& json, const std::string& name, AuditReport& report) {
  std::string error;
  const FloatingIslandFieldV1 field(
      valueOrFail(PlanFloatingIslandCluster(json, error), name, error));
  report.addField("the cluster", field);
  report.addRoute(AuditFloatingIslandRoute(field));
  return field.manifest().toJson();
}

int plan(const Arguments& arguments) {
  AuditReport report(arguments, printNote);
  std::optional<OutputFile> out;
  if (const std::optional<std::string> path = arguments.text("--out")) {
    out.emplace(*path);
  }
  InputFile file(*arguments.text("FILE"));
  const std::string json = file.readAll(kMaxManifestBytes);
  std::string error;
  const PlanFamily family = valueOrFail(readPlanFamily(json, error), file.name(), error);
  const auto planFamily = family == PlanFamily::worldAssembly ? planAssembly : planCluster;
  const std::string manifest = planFamily(json, file.name(), report) + "\n";
  report.requirePassed();
  if (out) {
    out->write([&](std::ostream& stream) { stream << manifest; });
  } else {
    print(manifest);
  }
  return kExitSuccess;
}

}  // namespace

Command planCommand() {
  return {.name = "plan",
          .summary = "Turn a recipe into an audited manifest, with its hashes filled in",
          .options = {{"FILE", "", "A recipe, or a manifest to rehash (- for stdin)", true},
                      {"--out", "FILE", "Write the manifest here (default: stdout)"},
                      minimumDepthOption()},
          .notes =
              "The audits' results go to stderr. If one fails, no manifest is written.\n\n"
              "Example:\n  voxelforge plan worlds/recipes/assembly.json",
          .run = plan};
}

}  // namespace voxelforge::cli
