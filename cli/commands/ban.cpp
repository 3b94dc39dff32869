#include "cli/commands/commands.h"
#include "cli/io/streams.h"
#include "cli/options/times.h"
#include "cli/submit/submit.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

int listBans(const Arguments& arguments) {
  const ServerConnection server(arguments);
  std::string lastAuthor;
  for (bool more = true; more;) {
    const client::BanPage page = server.valueOf(server.calls().listBans(lastAuthor));
    for (const Ban& ban : page.bans) {
      print(formatRequestLine({.action = AddBan{ban}}) + "\n");
      lastAuthor = ban.author;
    }
    more = page.more;
  }
  return kExitSuccess;
}

int runBan(const Arguments& arguments) {
  const std::string action = *arguments.choice("ACTION", {"add", "remove", "list"});
  if (action == "list") {
    arguments.checkAction({}, {"AUTHOR", "--until", "--reason"});
    return listBans(arguments);
  }
  if (action == "remove") {
    arguments.checkAction({"AUTHOR"}, {"--until", "--reason"});
    return submitAction(arguments, RemoveBan{*arguments.text("AUTHOR")});
  }
  arguments.checkAction({"AUTHOR"}, {});
  return submitAction(
      arguments, AddBan{{*arguments.text("AUTHOR"), readTime(arguments, "--until", Tense::future),
                         arguments.text("--reason").value_or("")}});
}

}  // namespace

Command banCommand() {
  return {
      .name = "ban",
      .summary = "Shut an author out of the world",
      .options = Options{{"ACTION", "", "add, remove or list", true},
                         {"AUTHOR", "", "Whose ban to add, replace or remove"},
                         {"--until", "TIME", "A time, or a duration such as 7d (default: never)"},
                         {"--reason", "TEXT", "Why, for the author and the log"}} +
                 actionOptions(),
      .notes = R"(A ban leaves the author's edits in place; see `rollback`.

Example:
  voxelforge ban add mallory --until 7d --reason griefing --server 127.0.0.1:50051)",
      .run = runBan};
}

}  // namespace voxelforge::cli
