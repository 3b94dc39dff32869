#include "history/archive.h"

namespace VoxelForgeCore::detail {

Archive Archive::decode(std::string_view bytes) {
  NumberReader reader(bytes);
  Archive archive{.sequence = reader.unsignedNumber()};
  std::apply([&](auto&... roots) { ((roots = {TreeSummary::read(reader)}), ...); }, archive.roots);
  archive.newestMarks.resize(reader.count());
  for (std::uint64_t& newest : archive.newestMarks) {
    newest = reader.unsignedNumber();
  }
  archive.revisionBytes = reader.text();
  return archive;
}

std::string Archive::encode() const {
  std::string bytes;
  writeNumber(bytes, sequence);
  std::apply([&](const auto&... each) { (each.write(bytes), ...); }, roots);
  writeNumber(bytes, newestMarks.size());
  for (const std::uint64_t newest : newestMarks) {
    writeNumber(bytes, newest);
  }
  writeText(bytes, revisionBytes);
  return bytes;
}

}  // namespace VoxelForgeCore::detail
