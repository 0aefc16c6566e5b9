#include "renderer/import/mesh_file_references.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "renderer/core/limits.h"
#include "renderer/core/text.h"

namespace farlight {
namespace {

constexpr std::string_view kSpace = " \t\r\n";
constexpr size_t kLongestName = 1023;  // As in Assimp.

std::string_view Trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string_view FirstWord(std::string_view text) {
  return text.substr(0, text.find_first_of(kSpace));
}

std::string_view AfterFirstWord(std::string_view text) {
  return Trimmed(text.substr(FirstWord(text).size()));
}

// Each of `keywords` at the start of a line, and what follows it.
std::vector<std::pair<std::string, std::string_view>> Statements(
    std::string_view text, const std::set<std::string>& keywords) {
  std::vector<std::pair<std::string, std::string_view>> found;
  for (text = WithoutBom(text); !text.empty();) {
    const auto end =
        std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view line = Trimmed({text.begin(), end});
    text = {end + (end != text.end()), text.end()};
    if (line.starts_with('v') || line.starts_with('f')) continue;  // Nearly all of a large file.
    const std::string keyword = Lowercase(FirstWord(line));
    if (keywords.contains(keyword)) found.emplace_back(keyword, AfterFirstWord(line));
  }
  return found;
}

// A map's options, such as "-s 2 2 1" and "-clamp on", come before its name.
MtlMap ReadMap(std::string_view text) {
  MtlMap map;
  while (text.starts_with('-') && !AfterFirstWord(text).empty()) {
    const std::string option = Lowercase(FirstWord(text));
    text = AfterFirstWord(text);
    if (option == "-clamp") map.clamp = Lowercase(FirstWord(text)) == "on";
    for (size_t i = 0; !text.empty(); ++i, text = AfterFirstWord(text)) {
      const std::string word(FirstWord(text));
      char* end = nullptr;
      const float value = std::strtof(word.c_str(), &end);
      if (*end != '\0' && i > 0) break;
      if (*end != '\0' || !(std::abs(value) <= limits::kMagnitude)) continue;
      if (option == "-s" && i < 2) map.scale[i] = value;
      if (option == "-o" && i < 2) map.offset[i] = value;
      if (option == "-bm") map.bump = value;
    }
  }
  map.file = text;
  return map;
}

// The text of each <init_from> of the images, or of the <ref> in it.
std::vector<std::string> ColladaImages(std::string_view xml) {
  std::vector<std::string> found;
  const auto pass = [&](std::string_view mark) {
    const size_t at = xml.find(mark);
    xml = at == std::string_view::npos ? "" : xml.substr(at + mark.size());
    return !xml.empty();
  };
  while (pass("<image") && pass("<init_from") && pass(">")) {
    if (Trimmed(xml.substr(0, 256)).starts_with("<ref>")) pass("<ref>");
    std::string path(Trimmed(xml.substr(0, xml.find('<')).substr(0, 4096)));
    for (size_t at = 0; (at = path.find("&amp;", at)) != std::string::npos;) path.erase(++at, 4);
    found.push_back(PercentDecoded(path.starts_with("file://") ? path.substr(7) : path));
  }
  return found;
}

// Where to look for a file, best first.
std::vector<std::string> PlacesOf(std::string written) {
  std::replace(written.begin(), written.end(), '\\', '/');
  while (written.starts_with("./")) written.erase(0, 2);
  const std::string name = written.substr(written.rfind('/') + 1);
  if (name.empty()) return {};
  if (name == written || written.starts_with('/') || written.contains(':')) return {name};
  return {written, name};
}

}  // namespace

std::optional<std::string_view> FindSideFile(const AssetFiles& files, std::string_view written) {
  for (const std::string& place : PlacesOf(std::string(Trimmed(written)))) {
    if (files.side.contains(place)) return files.side.at(place);
    // A material library in another folder names files from there.
    for (const auto& [path, bytes] : files.side) {
      if (path.ends_with("/" + place)) return bytes;
    }
  }
  return std::nullopt;
}

std::vector<std::string> MaterialLibraries(std::string_view obj) {
  std::vector<std::string> libraries;
  for (const auto& statement : Statements(obj, {"mtllib"}))
    libraries.emplace_back(statement.second);
  return libraries;
}

MtlMaps ReadMtlMaps(std::string_view mtl) {
  MtlMaps maps;
  std::string material;
  for (const auto& [keyword, rest] :
       Statements(mtl, {"newmtl", "map_kd", "map_ke", "norm", "bump", "map_bump"})) {
    if (keyword == "newmtl") {
      material = rest.substr(0, kLongestName);
    } else {
      maps[{material, keyword == "map_bump" ? "bump" : keyword}] = ReadMap(rest);
    }
  }
  return maps;
}

std::vector<Reference> ListMeshFileReferences(const std::string& type, std::string_view file) {
  std::vector<std::string> names;
  if (type == ".obj") names = MaterialLibraries(file);
  if (type == ".dae") names = ColladaImages(file);
  if (type == ".mtl") {
    for (const auto& entry : ReadMtlMaps(file)) names.push_back(entry.second.file);
  }
  std::vector<Reference> references;
  for (const std::string& name : names) {
    for (std::string& path : PlacesOf(name)) references.push_back({std::move(path), "", true});
  }
  return references;
}

}  // namespace farlight
