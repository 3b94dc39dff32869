#include "cli/command_line.h"
#include "cli/commands/commands.h"

int main(int argc, char** argv) {
  using namespace voxelforge::cli;
  // In the order of the help.
  const std::vector<Command> commands = {
      serveCommand(),     //
      tokenCommand(),     //
      checkCommand(),     //
      schemaCommand(),    //
      densityCommand(),   //
      tilesCommand(),     //
      exportCommand(),    //
      renderCommand(),    //
      planCommand(),      //
      auditCommand(),     //
      editCommand(),      //
      logCommand(),       //
      rollbackCommand(),  //
      claimCommand(),     //
      banCommand(),       //
      forgetCommand(),    //
      replayCommand(),    //
      backupCommand(),    //
      restoreCommand(),   //
      loadCommand(),      //
  };
  return runCommandLine(commands, argc, argv);
}
