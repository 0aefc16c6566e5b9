#pragma once

#include <string>

namespace CLI {
class App;
}

namespace farlight::cli {

/// A script that makes bash or zsh complete the commands and their options.
std::string CompletionScript(const CLI::App& app);

}  // namespace farlight::cli
