#include "client/farm/coco.h"

#include <spng.h>

#include <cstring>

#include "renderer/core/error.h"
#include "renderer/core/text.h"

namespace farlight::farm {
namespace {

std::vector<uint32_t> ReadInstances(const std::filesystem::path& path, size_t area) {
  const std::string bytes = ReadFile(path);
  if (path.extension() == ".npy" && bytes.size() > 4 * area) {
    std::vector<uint32_t> pixels(area);
    std::memcpy(pixels.data(), bytes.data() + bytes.size() - 4 * area, 4 * area);
    return pixels;
  }
  std::vector<uint16_t> pixels(area);
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> png(spng_ctx_new(0), spng_ctx_free);
  spng_set_png_buffer(png.get(), bytes.data(), bytes.size());
  if (spng_decode_image(png.get(), pixels.data(), 2 * area, SPNG_FMT_PNG, 0) != 0)
    Reject("{} is not an image of instances", Quoted(path.string()));
  return {pixels.begin(), pixels.end()};
}

// For each instance, where its runs start and end, going down each column in turn.
std::map<uint32_t, std::vector<int64_t>> FindEdges(const std::vector<uint32_t>& pixels,
                                                   int64_t width, int64_t height) {
  std::map<uint32_t, std::vector<int64_t>> edges;
  uint32_t last = 0;
  for (int64_t x = 0; x < width; ++x) {
    for (int64_t y = 0; y < height; ++y) {
      const uint32_t instance = pixels[y * width + x];
      if (instance == last) continue;
      for (const uint32_t each : {std::exchange(last, instance), instance})
        edges[each].push_back(x * height + y);
    }
  }
  for (auto& entry : edges) entry.second.push_back(width * height);
  return edges;
}

// COCO's text for runs: from the fourth on, each less the one two before it; in signed groups of
// five bits, lowest first, with a sixth for more to come; and counted from the character '0'.
std::string RunText(const std::vector<int64_t>& edges) {
  const auto run = [&](size_t i) { return edges[i] - (i > 0 ? edges[i - 1] : 0); };
  std::string text;
  for (size_t i = 0; i < edges.size(); ++i) {
    int64_t value = run(i) - (i > 2 ? run(i - 2) : 0);
    for (; value < -16 || value > 15; value >>= 5)
      text += static_cast<char>('0' + 32 + (value & 31));
    text += static_cast<char>('0' + (value & 31));
  }
  return text;
}

}  // namespace

CocoWriter::CocoWriter(std::filesystem::path out, const Json& categories)
    : out_(std::move(out)), file_(out_ / "annotations.json") {
  for (const auto& item : categories.items()) names_[item.value()] = item.key();
  file_.Write(
      R"({"info": {"description": "Rendered by Farlight"}, "licenses": [], "annotations": [)");
}

void CocoWriter::Add(const Json& view, const std::string& picture) {
  const Json& files = view.at("files");
  const char* instance = files.contains("instance.npy") ? "instance.npy" : "instance.png";
  if (!files.contains(instance) || !files.contains("objects.json")) return;
  const auto path = [&](const char* name) {
    return out_ / files[name].at("path").get<std::string>();
  };
  const int64_t width = view.at("width");
  const int64_t height = view.at("height");
  const Json image{
      {"id", ++image_count_}, {"file_name", picture}, {"width", width}, {"height", height}};
  images_ += (image_count_ > 1 ? ",\n" : "\n") + image.dump();
  const auto edges = FindEdges(ReadInstances(path(instance), width * height), width, height);
  const Json objects = Json::parse(ReadFile(path("objects.json")));
  for (const auto& item : objects.items()) {
    const Json& object = item.value();
    const auto found = edges.find(object.at("instance"));
    if (object.at("label") == 0 || found == edges.end()) continue;
    names_.try_emplace(object["label"], item.key());
    const Json annotation{
        {"id", ++annotation_count_},
        {"image_id", image_count_},
        {"category_id", object["label"]},
        {"name", item.key()},
        {"iscrowd", 0},
        {"area", object.at("pixels")},
        {"bbox", object.at("box")},
        {"visible_fraction", object.at("visible_fraction")},
        {"segmentation", {{"size", {height, width}}, {"counts", RunText(found->second)}}}};
    file_.Write((annotation_count_ > 1 ? ",\n" : "\n") + annotation.dump());
  }
}

size_t CocoWriter::Finish() {
  if (image_count_ == 0) return 0;
  Json categories = Json::array();
  for (const auto& [label, name] : names_) categories.push_back({{"id", label}, {"name", name}});
  file_.Write(
      fmt::format("],\n\"images\": [{}],\n\"categories\": {}}}\n", images_, categories.dump()));
  file_.Commit();
  return image_count_;
}

}  // namespace farlight::farm
