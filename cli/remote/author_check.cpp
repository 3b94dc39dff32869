#include "cli/remote/author_check.h"

#include "cli/io/json_text.h"
#include "cli/io/streams.h"

namespace voxelforge::cli {

void noteUnknownAuthors(const ServerConnection& server, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const absl::StatusOr<std::vector<std::string>> found = server.calls().findAuthors(name);
    if (found.ok() && (found->empty() || found->front() != name)) {
      printNote("nobody named " + quoteJson(name) + " has edited this world" +
                (found->empty() ? "" : "; the nearest name is " + quoteJson(found->front())));
    }
  }
}

}  // namespace voxelforge::cli
