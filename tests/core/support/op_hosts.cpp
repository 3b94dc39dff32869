#include "tests/core/support/op_hosts.h"

#include <algorithm>
#include <map>

#include "load/file_loader.h"
#include "load/palette.h"
#include "tests/core/support/example_files.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;
using Kind = Parameter::Kind;

/// Op lists, in which `@` stands for the op under test, and what is inside `<>` comes and goes with
/// it. A word in capitals is that op with its defaults. Golden hashes depend on the order.
const std::vector<std::string> kHosts{
    "CONSTANT_ROCK, ROOM_GRAPH, SDF_CARVE <, @>",
    "SLAB_VOID <, @, SDF_CARVE>",
    "CONSTANT_ROCK, ROOM_GRAPH <, @>, SDF_CARVE",
    "CONSTANT_VOID <, @, SDF_FILL>",
    "SLAB_VOID <, LATTICE_CORRIDORS, @>",
    "CONSTANT_ROCK, SHAFT_COLUMNS <, @>, SDF_CARVE",
    "CONSTANT_ROCK, SHAFT_COLUMNS, SDF_CARVE <, @>",
    R"({"op": "heightfield", "ops": [STRUCTURAL_HEIGHT, {"op": "biomes", "ops": [
         {"op": "biome", "id": "hills", "ops": [HEIGHT_TERRACE]},
         {"op": "biome", "id": "flats", "moisture": 0.8, "ops": [HEIGHT_LAYER_LINES]}]}]} <, @>)",
    "CONSTANT_ROCK, LATTICE_CORRIDORS <, @>, SDF_CARVE",
    "SLAB_VOID <, @>",
    R"(CONSTANT_ROCK, {"op": "warp", "ops": [ROOM_GRAPH]} <, @>, SDF_CARVE)",
    R"(CONSTANT_ROCK, {"op": "warp", "ops": [ROOM_GRAPH, SDF_CARVE <, @>]})",
    R"(SLAB_VOID, {"op": "group", "ops": [CONSTANT_VOID, ISLAND_BLOBS, SDF_FILL <, @>]})",
    R"({"op": "heightfield", "ops": [STRUCTURAL_HEIGHT <, @>]})",
    R"({"op": "heightfield", "ops": [STRUCTURAL_HEIGHT, {"op": "biomes", "ops": [
         {"op": "biome", "id": "flats", "moisture": 0.8, "ops": [HEIGHT_LAYER_LINES]} <, @>]}]})",
    R"({"op": "heightfield", "ops": [STRUCTURAL_HEIGHT, {"op": "biomes", "ops": [
         {"op": "biome", "id": "hills", "ops": [HEIGHT_TERRACE <, @>]},
         {"op": "biome", "id": "flats", "moisture": 0.8, "ops": [HEIGHT_LAYER_LINES]}]}]})",
    R"({"op": "vertical_scale", "scale": 1.7, "ops": [ROOM_GRAPH, SDF_CARVE <, @>]})",
    R"({"op": "warp", "ops": [{"op": "heightfield", "ops": [STRUCTURAL_HEIGHT]} <, @>]})",
    R"(SLAB_VOID, {"op": "mask", "ops": [ROOM_GRAPH, SDF_CARVE <, @>]})",
    R"({"op": "heightfield", "ops": [STRUCTURAL_HEIGHT,
         {"op": "hill", "id": "hills", "at": [10, 20], "radius": 40}]} <, @>)",
};

bool needsExample(const Parameter& parameter) {
  return parameter.isRequired() || parameter.kind == Kind::name;
}

bool holdsPoints(const Parameter& parameter) {
  return parameter.kind == Kind::point || parameter.kind == Kind::points;
}

bool isOptional(const OpType& type, std::string_view name) {
  const auto parameter = std::ranges::find(type.parameters, name, &Parameter::name);
  return parameter != type.parameters.end() && !parameter->isRequired();
}

/// The members that say where an op is, around `site`. `variant` chooses among the kinds of area.
std::string placeMembers(const OpType& type, const std::string& parameters, const Vec3d& site,
                         std::uint64_t variant) {
  const auto point = [&](double x, double y, const std::string& rest = "") {
    return "[" + formatNumber(site.x + x) + ", " + formatNumber(site.y + y) + rest + "]";
  };
  const std::map<std::string_view, std::string> examples{
      {"at", point(20.5, 12, ", -170")},
      {"size", "[50, 30, 21]"},
      {"from", point(-40, -30.25, ", -220")},
      {"to", point(70, 60, ", -100")},
      {"polygon", "[" + point(-40, -30) + ", " + point(70, -10) + ", " + point(20, 15.5) + ", " +
                      point(35, 80) + "]"},
      {"points", "[" + point(-60, -20, ", -165") + ", " + point(10, 30, ", -172, 11") + ", " +
                     point(70, 20, type.role == Role::height ? "" : ", -160") + ", " +
                     point(60, -50, ", -176") + "]"}};
  const std::array<std::pair<std::string, Names>, 3> areas{
      {{"circle", {"at"}}, {"box", {"from", "to"}}, {"polygon", {"polygon"}}}};
  Names wanted;
  if (type.name == "mask") {
    for (const auto& [by, names] : areas) {
      wanted = parameters.find(quote(by)) != std::string::npos ? names : wanted;
    }
  } else if (isOptional(type, "from")) {
    wanted = areas[isOptional(type, "polygon") ? variant % areas.size() : 1].second;
  }
  std::string members;
  for (const Parameter& parameter : type.parameters) {
    if (holdsPoints(parameter) &&
        (parameter.isRequired() || std::ranges::count(wanted, parameter.name) > 0)) {
      members += quote(parameter.name) + ": " + examples.at(parameter.name) + ", ";
    }
  }
  return members;
}

/// What a parameter with no default is given.
std::string exampleOf(const OpType& type, const Parameter& parameter) {
  switch (parameter.kind) {
    case Kind::ops:
      return "[SLAB_VOID, SHAFT_COLUMNS, SDF_CARVE, GRID_COLUMNS]";
    case Kind::heightOps:
      return type.role != Role::source ? "[HEIGHT_TERRACE]" : "[STRUCTURAL_HEIGHT]";
    case Kind::biomes:
      return R"([{"op": "biome", "id": "hills", "ops": [HEIGHT_TERRACE]},
                 {"op": "biome", "id": "flats", "moisture": 0.8, "ops": [HEIGHT_LAYER_LINES]}])";
    case Kind::name:
      return R"("hills")";
    case Kind::heightMap:
    case Kind::materialMap:
    case Kind::stamp:
      return R"("example")";
    case Kind::legend:
      return R"({"red": "grass", "green": "sand", "blue": null})";
    case Kind::document:
      return R"({"family": "floating_islands", "recipe": {"seed": 3, "geometry_version": 2}})";
    default:
      throw std::runtime_error("op_hosts.cpp needs an example of " + std::string(type.name) + "." +
                               std::string(parameter.name));
  }
}

/// The structure cannot be turned off, so it is compared with these strata.
const std::map<std::string_view, std::string> kWithoutStructure{
    {"spine", R"({"ops": [SLAB_VOID], "params": {"spine": {"radius": 0}}}, {"ops": [SLAB_VOID]})"},
    {"seal", R"({"ops": [SLAB_VOID], "params": {"seal": {"thickness": 9}}}, {"ops": [SLAB_VOID]})"},
    {"passages", R"({"ops": [SLAB_VOID]})"}};

/// What `world_assembly` draws on: narrow biomes, and one feature of each type by the origin.
const std::string& assemblyMember() {
  static const std::string kMember = [] {
    std::string error;
    const auto manifest = PlanWorldAssembly(R"({"family": "world_assembly", "evaluator_version": 3,
        "recipe": {"seed": 5, "biome_map": {"cell_size": 64, "blend_width": 16, "warp": 12,
                                            "climate_wavelength": 64},
          "biomes": [{"moisture": 0.2, "material": 10, "cap": {"depth": 60}},
                     {"moisture": 0.8, "relief": 40, "height_warp": 20, "wavelength": 96}]},
        "plan": {"strata": [{"cap": {}, "water": -190, "features": [
          {"type": "cliff", "min": [-60, -60, -190], "max": [90, 40, -150], "heading": 30},
          {"type": "overhang", "min": [0, 0, -140], "max": [50, 60, -130]},
          {"type": "cap", "min": [-40, -10, -110], "max": [40, 70, 0]}]}]}})",
                                            error);
    return R"("world_assembly": )" + orThrow(manifest, error).toJson() + ", ";
  }();
  return kMember;
}

/// Some of its materials are undiggable, so that the `guard` channel varies.
std::string fileOf(const std::string& strata, std::int64_t seed) {
  std::string spelt;
  for (auto next = strata.begin(); next != strata.end();) {
    const auto word = std::find_if(next, strata.end(), [](char c) { return c >= 'A' && c <= 'Z'; });
    const auto end = std::find_if(word, strata.end(), [](char c) { return c < 'A' || c == ']'; });
    spelt.append(next, word);
    std::string name(word, end);
    std::ranges::transform(name, name.begin(), [](char c) { return std::tolower(c); });
    spelt += name.empty() ? "" : R"({"op": ")" + name + R"("})";
    next = end;
  }
  const bool needsAssembly = spelt.find("world_assembly") != std::string::npos;
  return worldFile(
      spelt, seed,
      (needsAssembly ? assemblyMember() : "") + R"("materials": [{"id": 1, "diggable": false},
      {"id": 3, "diggable": false}, {"id": 16, "diggable": false}], )");
}

std::shared_ptr<const Terrain> compileFile(const std::string& file) {
  WorldSpec world = readWorld(JsonValue::parse(file, kMaxWorldFileBytes));
  ExampleFiles files;
  loadFiles(world, {.files = &files});
  return std::make_shared<const Terrain>(world);
}

std::string randomValue(const Parameter& parameter, Random& random) {
  if (parameter.kind == Kind::flag) {
    return random.chance(0.5) ? "true" : "false";
  }
  if (parameter.kind == Kind::choice) {
    return quote(parameter.choices[random.below(static_cast<int>(parameter.choices.size()))]);
  }
  if (parameter.kind == Kind::material) {
    return std::to_string(random.below(static_cast<int>(builtInPalette().size())));
  }
  if (parameter.unit == "world z") {
    return formatNumber(random.between(-256, 0));
  }
  const double end = random.chance(0.5) ? parameter.lowest : parameter.highest;
  const double way = random.between(0, 1.15);
  const double value = way >= 1 ? end : mix(parameter.initial, end, way * way);
  return formatNumber(parameter.kind == Kind::integer ? std::round(value) : value);
}

/// A jittered grid through the whole height of the first stratum.
Points columnAt(const Vec3d& corner, Random& random, Arena& arena) {
  Axes axes;
  for (int axis = 0; axis < 3; ++axis) {
    const auto coordinates = arena.array<std::int32_t>(axis == 2 ? 64 : 12);
    for (std::size_t i = 0; i < coordinates.size(); ++i) {
      coordinates[i] = toQ(corner[axis] + 4 * (static_cast<double>(i) + random.between(0, 0.9)));
    }
    axes[axis] = coordinates;
  }
  return Points::onGrid(axes, arena);
}

}  // namespace

Placements placeOp(const OpType& type, const std::string& parameters, std::int64_t seed,
                   const Vec3d& site) {
  Placements placements;
  const auto attempt = [&](const std::string& with, const std::string& without) {
    const std::string file = fileOf(with, seed);
    try {
      placements.accepted.push_back(
          {file, compileFile(file), compileFile(fileOf(without, seed)),
           (type.role != Role::structure || type.name == "seal") && type.name != "island_cluster"});
    } catch (const InputError& refusal) {
      placements.refusals += std::string(refusal.what()).substr(0, 160) + "\n";
    }
  };
  if (type.role == Role::structure) {
    attempt(R"({"ops": [SLAB_VOID], "params": {)" + quote(type.name) + ": {" +
                parameters.substr(0, parameters.rfind(',')) + R"(}}}, {"ops": [SLAB_VOID]})",
            kWithoutStructure.at(type.name));
    return placements;
  }
  std::string op = "{" + parameters + placeMembers(type, parameters, site, seed);
  for (const Parameter& parameter : type.parameters) {
    op += needsExample(parameter) && !holdsPoints(parameter)
              ? quote(parameter.name) + ": " + exampleOf(type, parameter) + ", "
              : "";
  }
  op += R"("id": "tested", "op": )" + quote(type.name) + "}";
  for (std::string host : kHosts) {
    if (const std::size_t at = host.find("[10, 20]"); at != std::string::npos) {
      host.replace(at, 8, "[" + formatNumber(site.x + 10) + ", " + formatNumber(site.y + 20) + "]");
    }
    std::string with = R"({"water_level": 0.3, "ops": [)" + host + "]}";
    std::string without = with;
    without.erase(with.find('<'), with.find('>') + 1 - with.find('<'));
    std::erase_if(with, [](char c) { return c == '<' || c == '>'; });
    attempt(with.replace(with.find('@'), 1, op), without);
  }
  return placements;
}

std::string randomParameters(const OpType& type, Random& random) {
  std::string members;
  for (const Parameter& parameter : type.parameters) {
    if (!needsExample(parameter) && !holdsPoints(parameter) && random.chance(0.7)) {
      members += quote(parameter.name) + ": " + randomValue(parameter, random) + ", ";
    }
  }
  return members;
}

std::vector<Vec3i> findChanges(const Placement& placement, const Vec3d& centre, int mostColumns) {
  Random random(7);
  std::vector<Vec3i> changes;
  Workspace scratch(true);
  for (int column = 0; column < mostColumns && changes.size() < 6; ++column) {
    // Outward from the centre, on alternate sides.
    const auto outward = [](int step) { return 48.0 * (step % 2 == 0 ? step / 2 : -1 - step / 2); };
    const int ring = static_cast<int>(std::sqrt(column));
    const int along = column - ring * ring;
    const Vec3d corner{centre.x + outward(lesser(along, ring)),
                       centre.y + outward(lesser(2 * ring - along, ring)), -256};
    const Arena::Scope scope(scratch.arena);
    const Points points = columnAt(corner, random, scratch.arena);
    const Block with = placement.with->field.evaluate(points, kDensity | kMaterial, scratch);
    const Block without = placement.without->field.evaluate(points, kDensity | kMaterial, scratch);
    std::vector<std::pair<double, std::size_t>> ranked;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (with.density[i] != without.density[i] || with.material[i] != without.material[i]) {
        ranked.emplace_back(std::abs(with.density[i]) + random.between(0, 12), i);
      }
    }
    std::ranges::sort(ranked);
    for (const auto& [rank, i] : std::span(ranked).first(lesser<std::size_t>(ranked.size(), 3))) {
      changes.push_back({points.x[i], points.y[i], points.z[i]});
    }
  }
  return changes;
}

Placement placeWithDefaults(const OpType& type, const Vec3d& site) {
  const Placements placements = placeOp(type, "", 1337, site);
  for (const Placement& placement : placements.accepted) {
    const auto changesNear = [&](const Vec3d& centre) {
      return !findChanges(placement, centre, kColumnsForSparseOps).empty();
    };
    if (changesNear(placement.isEverywhere ? site : Vec3d{})) {
      return placement;
    }
  }
  throw std::runtime_error(std::string(type.name) + " changes nothing in the " +
                           std::to_string(placements.accepted.size()) +
                           " hosts that accept it. The others say:\n" + placements.refusals);
}

}  // namespace VoxelForgeCore::testing
