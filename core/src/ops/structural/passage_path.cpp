// Plans the way from one stratum to the next: a tube along a path between an anchor in each.
#include <cmath>

#include "math/trigonometry.h"
#include "ops/structural/bores.h"

namespace VoxelForgeCore::detail {
namespace {

enum class Style { switchback, straight, worm, spiral, cascading };

using Path = std::vector<Vec3d>;

/// The two ends of a passage's centre line, and level axes along and across the way between them.
struct Course {
  Course(const Vec3d& from, const Vec3d& to) : start(from), end(to), drop(from.z - to.z) {
    const Vec3d level{to.x - from.x, to.y - from.y, 0};
    distance = length(level);
    along = distance > 1 ? level * (1 / distance) : Vec3d{1, 0, 0};
    across = {-along.y, along.x, 0};
  }

  Vec3d start;
  Vec3d end;
  double drop;
  double distance;
  Vec3d along;
  Vec3d across;
};

/// Laps of two ramps and two level landings, each lap ending under the start, then one last ramp.
Path switchback(const Course& course, double radius) {
  const double needed = greater(course.drop / kWalkableSlope - course.distance, 0);
  const int laps = static_cast<int>(std::ceil(needed / (2 * greater(96.0, 12 * radius))));
  const double ramp = laps > 0 ? needed / (2 * laps) : 0;
  const Vec3d down{0, 0, -ramp * kWalkableSlope};
  const Vec3d landing = course.across * (3 * radius + 4);
  Path path{course.start};
  for (int leg = 0; leg < 2 * laps; ++leg) {
    const double side = leg % 2 == 0 ? 1 : -1;
    // Laps run away from the end, so that the last ramp never lies close under the first.
    path.push_back(path.back() + course.along * (-side * ramp) + down);
    path.push_back(path.back() + landing * side);
  }
  path.push_back(course.end);
  return path;
}

/// Sways from side to side, most in the middle.
Path worm(const Course& course, Random& random) {
  const int steps = 8 + static_cast<int>(length(course.end - course.start) / 16);
  const Vec3d phases{random.unit(), random.unit(), 0};
  Path path;
  for (int step = 0; step <= steps; ++step) {
    const double t = static_cast<double>(step) / steps;
    const double sway = 28 * smoothStep(3 * lesser(t, 1 - t));
    path.push_back(course.start + (course.end - course.start) * t +
                   course.across * (sway * headingOfTurns(phases.x + step / 11.0).x) +
                   course.along * (sway * headingOfTurns(phases.y + step / 17.0).x));
  }
  return path;
}

/// Winds down in whole turns that drift from one end to the other.
Path spiral(const Course& course, double radius) {
  constexpr int kStepsPerTurn = 20;
  const double coil = 4 * radius;
  const int steps = kStepsPerTurn * greater(1, static_cast<int>(course.drop / (2.2 * coil)));
  Path path;
  for (int step = 0; step <= steps; ++step) {
    const Vec3d turn = headingOfTurns(static_cast<double>(step % kStepsPerTurn) / kStepsPerTurn);
    path.push_back(course.start +
                   (course.end - course.start) * (static_cast<double>(step) / steps) +
                   course.along * (coil * turn.y) + course.across * (coil * (1 - turn.x)));
  }
  return path;
}

/// Level galleries, zigzagging, joined by sheer drops.
Path cascading(const Course& course, double radius) {
  const int drops = greater(1, static_cast<int>(course.drop / (2 * radius + 16)));
  Path path{course.start};
  for (int drop = 1; drop <= drops; ++drop) {
    Vec3d brink = course.start + course.along * (course.distance * drop / (drops + 1)) +
                  course.across * ((drop % 2 == 0 ? 2.5 : -2.5) * radius);
    brink.z = path.back().z;
    path.push_back(brink);
    path.push_back(brink - Vec3d{0, 0, course.drop / drops});
  }
  path.push_back(course.end);
  return path;
}

Path pathFor(Style style, const Course& course, double radius, Random& random) {
  switch (style) {
    case Style::switchback:
      return switchback(course, radius);
    case Style::worm:
      return worm(course, random);
    case Style::spiral:
      return spiral(course, radius);
    case Style::cascading:
      return cascading(course, radius);
    case Style::straight:
      break;
  }
  return {course.start, course.end};
}

}  // namespace

Bore planPassage(const OpSpec& passages, const OpContext& context, const Extent& below,
                 const AnchorFinder& upperAnchor, const AnchorFinder& lowerAnchor) {
  Random random(context.seedFor(passages));
  const double radius =
      random.between(passages.number("min_radius"), passages.number("max_radius"));
  const double turns = random.unit();
  const auto siteAt = [&](double offsetTurns) {
    return headingOfTurns(turns + offsetTurns) *
           random.between(passages.number("min_distance"), passages.number("max_distance"));
  };
  const Vec3d lift{0, 0, radius};
  const Vec3d start = upperAnchor(siteAt(0)) + lift;
  const Vec3d end = lowerAnchor(siteAt(0.15)) + lift;
  const Path path = pathFor(passages.choice<Style>("style"), Course(start, end), radius, random);

  Bore bore{{}, below.innerBottom, context.extent.innerTop};
  for (std::size_t i = 1; i < path.size(); ++i) {
    bore.shapes.push_back(Shape::capsule(path[i - 1], path[i], radius));
  }
  return bore;
}

}  // namespace VoxelForgeCore::detail
