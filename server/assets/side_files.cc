#include "server/assets/side_files.h"

#include "renderer/core/error.h"
#include "renderer/core/files.h"
#include "renderer/core/text.h"

namespace farlight {

std::string PlaceOfCopy(const std::string& side_file) {
  if (!side_file.starts_with('/')) return side_file;
  return ".absolute" + std::filesystem::path(side_file).lexically_normal().string();
}

std::optional<std::map<std::string, std::string>> FindSideFiles(AssetKind kind,
                                                                const std::string& path,
                                                                const std::string& digest,
                                                                FileOffer& offer,
                                                                const BlobStore& blobs) {
  std::map<std::string, std::string> found;
  if (kind != AssetKind::kModel) return found;
  if (const auto known = offer.sides.find(path); known != offer.sides.end()) return known->second;
  bool complete = true;
  const auto follow = [&](const std::string& referrer, const std::string& bytes) {
    const MappedFile file(blobs.PathOf(bytes));
    for (const Reference& reference : ListReferences(referrer, file.bytes())) {
      const std::string relative = JoinPath(referrer, reference.path);
      std::string full = JoinPath(path, PlaceOfCopy(relative));
      if (offer.Lacks(full)) full = JoinPath(path, relative);
      if (reference.optional && offer.Lacks(full)) continue;
      const auto side =
          At(reference.place + " " + Quoted(reference.path), [&] { return offer.Find(full); });
      complete = complete && side;
      if (side) found[relative] = *side;
    }
  };
  follow(path.substr(path.rfind('/') + 1), digest);
  for (const auto& [relative, bytes] : std::map(found)) {
    if (FileType(relative) == ".mtl") follow(relative, bytes);
  }
  return complete ? std::optional(offer.sides[path] = std::move(found)) : std::nullopt;
}

}  // namespace farlight
