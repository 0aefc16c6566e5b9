// `farlight env`: tools for light probes. They run in this process, with no server.
#pragma once

namespace CLI {
class App;
}

namespace farlight::cli {

/// Each of its commands runs as it is parsed.
void AddEnv(CLI::App& app);

}  // namespace farlight::cli
