#pragma once

#include <map>
#include <string>
#include <string_view>

namespace farlight {

/// A file that another file names.
struct Reference {
  std::string path;       ///< Relative to the folder of the file that names it, unless absolute.
  std::string place;      ///< Where it is named, for messages.
  bool optional = false;  ///< Without it the model still loads, with a warning.
};

/// All that an importer may read.
struct AssetFiles {
  std::string_view main;
  std::map<std::string, std::string_view> side;  ///< By Reference::path, from the main file.
  std::string type;                              ///< FileType of the main file.
};

}  // namespace farlight
