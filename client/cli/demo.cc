#include <map>

#include "client/cli/commands.h"
#include "renderer/core/files.h"
#include "renderer/core/text.h"

namespace farlight::cli {

void WriteDemo(const std::filesystem::path& folder) {
  const std::map<std::filesystem::path, std::string_view> files{
#include "demo.inc"
  };
  for (const auto& [source, bytes] : files) {
    const std::filesystem::path path = folder / source.filename();
    if (std::filesystem::exists(path) && ReadFile(path) != bytes)
      Reject("{} is in the way; choose another folder", Quoted(path.string()));
  }
  for (const auto& [source, bytes] : files) WriteFile(folder / source.filename(), bytes);
  fmt::print("Wrote {}\n", Printable((folder / "scene.json").string()));
}

}  // namespace farlight::cli
