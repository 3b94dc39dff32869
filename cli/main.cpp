#include "cli/command_line.h"
#include "cli/commands/commands.h"

int main(int argc, char** argv) {
  using namespace voxelforge::cli;
  // In the order of the help.
  const std::vector<Command> commands = {
      checkCommand(),    //
      densityCommand(),  //
      tilesCommand(),    //
      exportCommand(),   //
      renderCommand(),   //
      editCommand(),     //
      logCommand(),      //
  };
  return runCommandLine(commands, argc, argv);
}
