#include "cli/commands/commands.h"
#include "cli/io/streams.h"
#include "cli/submit/submit.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

int listClaims(const Arguments& arguments) {
  const std::optional<VoxelBox> box = arguments.box("--box");
  const ServerConnection server(arguments);
  std::string lastId;
  for (bool more = true; more;) {
    const client::ClaimPage page = server.valueOf(server.calls().listClaims(lastId, box));
    for (const Claim& claim : page.claims) {
      print(formatRequestLine({.action = AddClaim{claim}}) + "\n");
      lastId = claim.id;
    }
    more = page.more;
  }
  return kExitSuccess;
}

int runClaim(const Arguments& arguments) {
  const std::string action = *arguments.choice("ACTION", {"add", "remove", "list"});
  if (action == "list") {
    arguments.checkAction({}, {"ID", "--author"});
    return listClaims(arguments);
  }
  if (action == "remove") {
    arguments.checkAction({"ID"}, {"--box", "--author"});
    return submitAction(arguments, RemoveClaim{*arguments.text("ID")});
  }
  arguments.checkAction({"ID", "--box"}, {});
  return submitAction(arguments, AddClaim{{*arguments.text("ID"), *arguments.box("--box"),
                                           arguments.texts("--author")}});
}

}  // namespace

Command claimCommand() {
  return {.name = "claim",
          .summary = "Keep a box for some authors, or freeze it",
          .options = Options{{"ACTION", "", "add, remove or list", true},
                             {"ID", "", "The claim to add, replace or remove"},
                             {"--box", "X0,Y0,Z0,X1,Y1,Z1", "The box to claim, or to list"},
                             {.name = "--author",
                              .value = "NAME",
                              .help = "Who may edit there; may be repeated (default: nobody)",
                              .repeatable = true}} +
                     actionOptions(),
          .notes = R"(An edit must be allowed by every claim that it reaches.

Example:
  voxelforge claim add plot-7 --box 0,0,-64,32,32,0 --author ann --server 127.0.0.1:50051)",
          .run = runClaim};
}

}  // namespace voxelforge::cli
