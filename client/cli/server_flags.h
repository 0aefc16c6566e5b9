// The flags that say how a server runs, and how a command reaches one.
#pragma once

#include "client/cli/commands.h"

namespace CLI {
class App;
}

namespace farlight::cli {

/// Each can also come from a variable, or from the file that --config names.
void AddServeFlags(CLI::App& command, ServeOptions& options);
void AddConfigFlag(CLI::App& app);

void AddServiceFlags(CLI::App& command, ServiceOptions& service);

}  // namespace farlight::cli
