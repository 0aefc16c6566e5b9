// One set of Transfer functions lays out each type, for both writing and reading.
#include "renderer/import/prepared_file.h"

#include <cstring>
#include <map>

#include "renderer/core/digest.h"
#include "renderer/core/error.h"
#include "renderer/core/files.h"

namespace farlight {
namespace {

constexpr size_t kAlignment = 16;
constexpr size_t kSmallArray = 4096;  // These are not worth a write of their own.

size_t Padding(size_t offset) { return (kAlignment - offset % kAlignment) % kAlignment; }

template <typename Archive, typename T>
void Transfer(Archive& archive, std::vector<T>& list);

// Of things that hold no pointers.
template <typename Archive, typename... Lists>
void TransferFlat(Archive& archive, Lists&... lists) {
  const auto transfer = [&]<typename List>(List& list) {
    std::span<const typename List::value_type> items(list);
    archive.Array(items);
    if (items.data() != list.data()) list.assign(items.begin(), items.end());
  };
  (transfer(lists), ...);
}

template <typename Archive>
void Transfer(Archive& archive, std::string& text) {
  TransferFlat(archive, text);
}

template <typename Archive>
void Transfer(Archive& archive, Deformer& deformer) {
  archive.Plain(deformer.flat);
  TransferFlat(archive, deformer.influences, deformer.shifts);
}

template <typename Archive>
void Transfer(Archive& archive, Profile& profile) {
  archive.Plain(profile.peak_cd);
  TransferFlat(archive, profile.shares);
}

template <typename Archive>
void Transfer(Archive& archive, Plate& plate) {
  archive.Plain(plate.size, plate.displayed);
  TransferFlat(archive, plate.pixels);
}

template <typename Archive>
void Transfer(Archive& archive, RigNode& node) {
  archive.Plain(node.parent, node.parent_from_node, node.rotation, node.scale);
  TransferFlat(archive, node.name, node.weights);
}

template <typename Archive>
void Transfer(Archive& archive, Joint& joint) {
  archive.Plain(joint.node, joint.node_from_mesh);
}

template <typename Archive>
void Transfer(Archive& archive, Channel& channel) {
  archive.Plain(channel.node, channel.path, channel.curve);
  TransferFlat(archive, channel.times, channel.values);
}

template <typename Archive>
void Transfer(Archive& archive, Animation& animation) {
  archive.Plain(animation.duration, animation.automatic);
  Transfer(archive, animation.name);
  Transfer(archive, animation.channels);
}

template <typename Archive>
void Transfer(Archive& archive, RigCamera& held) {
  Camera& c = held.camera;
  archive.Plain(held.node, c.size, c.projection, c.fov_y_rad, c.orthographic_height, c.near, c.far);
}

template <typename Archive>
void Transfer(Archive& archive, RigLight& held) {
  Light& l = held.light;
  archive.Plain(held.node, l.kind, l.cone_rad, l.inner_cone_rad, l.range, l.intensity, l.color);
}

template <typename Archive>
void Transfer(Archive& archive, Rig& rig) {
  archive.Plain(rig.model_from_root);
  TransferFlat(archive, rig.by_name);
  Transfer(archive, rig.nodes);
  Transfer(archive, rig.skins);
  Transfer(archive, rig.animations);
  Transfer(archive, rig.lights);
  Transfer(archive, rig.cameras);
}

template <typename Archive>
void Transfer(Archive& archive, Texture& texture) {
  archive.Plain(texture.key, texture.size, texture.format, texture.translucent);
  archive.Array(texture.texels);
  archive.Own(texture.storage);
}

template <typename Archive>
void Transfer(Archive& archive, EnvironmentMap& map) {
  archive.Shared(map.sky);
  archive.Plain(map.sky_scale, map.sun);
  TransferFlat(archive, map.sources);
  archive.Array(map.prefiltered);
  archive.Own(map.storage);
}

template <typename Archive, typename VertexType>
void Transfer(Archive& archive, LodChain<VertexType>& chain) {
  archive.Array(chain.lods);
  archive.Array(chain.vertices);
  archive.Array(chain.indices);
}

template <typename Archive>
void Transfer(Archive& archive, Mesh& mesh) {
  archive.Plain(mesh.key, mesh.bounds, mesh.closed, mesh.deformed, mesh.has_colors);
  Transfer(archive, mesh.shaded);
  Transfer(archive, mesh.welded);
  archive.Own(mesh.storage);
}

template <typename Archive>
void Transfer(Archive& archive, Part& part) {
  archive.Shared(part.mesh);
  archive.Plain(static_cast<MaterialFactors&>(part.material), part.model_from_mesh, part.node,
                part.node_from_mesh, part.skin);
  archive.Shared(part.deformer);
  for (TextureUse& use : part.material.textures) {
    archive.Shared(use.texture);
    if (use.texture) archive.Plain(use.sampling, use.transform);
  }
}

template <typename Archive>
void Transfer(Archive& archive, Variant& variant) {
  TransferFlat(archive, variant.name, variant.replaced);
  Transfer(archive, variant.parts);
}

template <typename Archive>
void Transfer(Archive& archive, Model& model) {
  archive.Plain(model.up_axis);
  Transfer(archive, model.rig);
  Transfer(archive, model.variants);
  Transfer(archive, model.parts);
  Transfer(archive, model.warnings);
}

template <typename Archive, typename T>
void Transfer(Archive& archive, std::vector<T>& list) {
  uint64_t count = list.size();
  archive.Plain(count);
  for (uint64_t i = 0; i < count; ++i)
    Transfer(archive, i < list.size() ? list[i] : list.emplace_back());
}

template <typename Archive>
void Transfer(Archive& archive, Asset& asset) {
  uint64_t type = asset.index();
  archive.Plain(type);
  if (type == 1 && asset.index() != 1) asset.emplace<1>();
  if (type == 2 && asset.index() != 2) asset.emplace<2>();
  if (type == 3 && asset.index() != 3) asset.emplace<3>();
  if (type == 4 && asset.index() != 4) asset.emplace<4>();
  std::visit([&](auto& pointer) { archive.Shared(pointer); }, asset);
}

class Writer {
 public:
  explicit Writer(const std::filesystem::path& path) : file_(path) {}

  template <typename... T>
  void Plain(const T&... values) {
    (small_.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
    ((check_ = HashBytes(&values, sizeof(values), check_)), ...);
  }

  template <typename T>
  void Array(std::span<const T> values) {
    Plain(uint64_t{values.size()});
    check_ = HashSpan(values, check_);
    small_.append(Padding(written_ + small_.size()), '\0');
    if (values.size_bytes() < kSmallArray) {
      small_.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
      return;
    }
    written_ += small_.size() + values.size_bytes();
    file_.Write(std::exchange(small_, {}));
    file_.Write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  }

  // A number from 1 up, or 0 for null; the first time, the value follows.
  template <typename T>
  void Shared(const std::shared_ptr<const T>& pointer) {
    const auto [entry, added] = numbers_.emplace(pointer.get(), numbers_.size());
    Plain(entry->second);
    if (!added) return;
    T copy = *pointer;
    Transfer(*this, copy);
  }

  void Own(const std::shared_ptr<const Storage>& /*storage*/) {}

  void Commit() {
    Plain(uint64_t{check_});
    file_.Write(small_);
    file_.Commit();
  }

 private:
  AtomicFile file_;
  std::string small_;
  size_t written_ = 0;
  uint64_t check_ = 0;
  std::map<const void*, uint64_t> numbers_{{nullptr, 0}};
};

struct MappedStorage : Storage {
  explicit MappedStorage(const std::filesystem::path& path) : file(path) {}
  void Release() const override { file.ReleasePages(); }
  MappedFile file;
};

class Reader {
 public:
  explicit Reader(const std::filesystem::path& path)
      : storage_(std::make_shared<MappedStorage>(path)) {}

  template <typename... T>
  void Plain(T&... values) {
    (std::memcpy(static_cast<void*>(&values), Take(1, sizeof(values)), sizeof(values)), ...);
    ((check_ = HashBytes(&values, sizeof(values), check_)), ...);
  }

  template <typename T>
  void Array(std::span<const T>& values) {
    uint64_t count = 0;
    Plain(count);
    Take(Padding(offset_), 1);
    values = {reinterpret_cast<const T*>(Take(count, sizeof(T))), count};
    check_ = HashSpan(values, check_);
  }

  template <typename T>
  void Shared(std::shared_ptr<const T>& pointer) {
    uint64_t number = 0;
    Plain(number);
    if (number > shared_.size()) Damaged();
    if (number == shared_.size()) {
      const auto value = std::make_shared<T>();
      shared_.push_back(value);
      Transfer(*this, *value);
    }
    pointer = std::static_pointer_cast<const T>(shared_[number]);
  }

  void Own(std::shared_ptr<const Storage>& storage) const { storage = storage_; }

  void Finish() {
    const uint64_t found = check_;
    uint64_t written = 0;
    Plain(written);
    if (found != written || offset_ != storage_->file.bytes().size() || shared_.size() == 1)
      Damaged();
    storage_->Release();
  }

 private:
  [[noreturn]] static void Damaged() { Fail(ErrorCode::kInternal, "a prepared file is damaged"); }

  const char* Take(size_t count, size_t size) {
    const std::string_view bytes = storage_->file.bytes();
    if (count > (bytes.size() - offset_) / size) Damaged();
    return bytes.data() + std::exchange(offset_, offset_ + count * size);
  }

  std::shared_ptr<MappedStorage> storage_;
  size_t offset_ = 0;
  uint64_t check_ = 0;
  std::vector<std::shared_ptr<const void>> shared_{nullptr};
};

}  // namespace

void WritePrepared(const Asset& asset, const std::filesystem::path& path) {
  Writer writer(path);
  Asset copy = asset;
  Transfer(writer, copy);
  writer.Commit();
}

Asset ReadPrepared(const std::filesystem::path& path) {
  Reader reader(path);
  Asset asset;
  Transfer(reader, asset);
  reader.Finish();
  return asset;
}

}  // namespace farlight
