#include "renderer/import/gltf.h"

#include <tbb/parallel_for_each.h>

#include "renderer/import/gltf_accessor.h"
#include "renderer/import/gltf_extension.h"
#include "renderer/import/gltf_material.h"
#include "renderer/import/gltf_nodes.h"
#include "renderer/import/gltf_primitive.h"
#include "renderer/import/rig_builder.h"

namespace farlight {
namespace {

// Primitives that read the same accessors in the same way share one.
struct Geometry {
  std::string place;
  GltfPrimitive data;
  uint32_t joints = 0;
  bool unlit = false;
  std::shared_ptr<const Mesh> mesh;
  std::shared_ptr<const Deformer> deformer;
};

struct Look {
  const Geometry* geometry = nullptr;
  int material = -1;
};

struct Primitive {
  Look look;
  std::map<size_t, Look> variants;
};

class ModelReader {
 public:
  explicit ModelReader(const GltfDocument& document)
      : document_(document),
        gltf_(*document.model),
        warnings_(document.warnings.begin(), document.warnings.end()) {}

  Model Read() {
    auto [rig, uses] = ReadGltfNodes(gltf_);
    model_.rig = std::move(rig);
    UniqueNames names;
    for (const auto& variant :
         GltfExtension(gltf_.extensions, "KHR_materials_variants").List("variants"))
      model_.variants.push_back({names.Take(variant.Text("name"), model_.variants.size())});
    for (const MeshUse& use : uses) {
      if (!meshes_.contains(use.mesh)) ReadMesh(use.mesh);
    }
    materials_ = ReadGltfMaterials(document_, used_materials_, warnings_);
    tbb::parallel_for_each(geometries_, [](auto& entry) {
      Geometry& geometry = entry.second;
      std::tie(geometry.mesh, geometry.deformer) =
          At(geometry.place, [&] { return Prepare(std::move(geometry.data)); });
    });
    for (const MeshUse& use : uses) AddParts(use);
    if (model_.parts.empty()) warnings_.insert("its scene has nothing to draw");
    model_.warnings.assign(warnings_.begin(), warnings_.end());
    return std::move(model_);
  }

 private:
  Look ReadLook(const tinygltf::Primitive& source, int material, const std::string& place) {
    const UvPlan plan =
        material < 0 ? UvPlan() : PlanCoordinates(Element(gltf_.materials, material, "materials"));
    used_materials_.insert(material);
    const auto [entry, added] =
        geometries_.try_emplace({source.attributes, source.targets, source.indices, source.mode,
                                 plan.channels, plan.tangent_channel});
    Geometry& geometry = entry->second;
    if (!added) return {&geometry, material};
    geometry = {place, ReadGltfPrimitive(gltf_, source, plan)};
    geometry.joints = geometry.data.joints;
    geometry.unlit = geometry.data.unlit;
    triangles_ += geometry.data.mesh.indices.size() / 3;
    CheckTriangleCount(triangles_);
    return {&geometry, material};
  }

  void ReadMesh(int index) {
    std::vector<Primitive>& primitives = meshes_[index];
    for (const tinygltf::Primitive& source : gltf_.meshes[index].primitives) {
      const std::string place = fmt::format("meshes[{}].primitives[{}]", index, primitives.size());
      At(place, [&] {
        Primitive& primitive =
            primitives.emplace_back(Primitive{ReadLook(source, source.material, place)});
        for (const auto& mapping :
             GltfExtension(source.extensions, "KHR_materials_variants").List("mappings")) {
          const Look look = ReadLook(source, mapping.Index("material", -1), place);
          for (size_t i = 0; i < model_.variants.size(); ++i) {
            if (mapping.Holds("variants", static_cast<double>(i))) primitive.variants[i] = look;
          }
        }
      });
      for (const auto& target : source.targets) {
        if (target.size() >
            target.count("POSITION") + target.count("NORMAL") + target.count("TANGENT"))
          warnings_.insert("its morph targets move only positions, normals and tangents");
      }
    }
  }

  Part PartOf(const MeshUse& use, const Look& look) const {
    const Geometry& geometry = *look.geometry;
    Part part{geometry.mesh,    materials_.at(look.material), use.model_from_mesh,
              use.node,         use.node_from_mesh,           geometry.joints > 0 ? use.skin : -1,
              geometry.deformer};
    if (geometry.unlit) part.material.unlit = 1;
    if (part.skin >= 0 && geometry.joints > model_.rig.skins[part.skin].size()) {
      Reject("{}: it names joint {}, but skins[{}] has {}", geometry.place, geometry.joints - 1,
             part.skin, model_.rig.skins[part.skin].size());
    }
    return part;
  }

  void AddParts(const MeshUse& use) {
    // What is scaled to nothing may grow.
    if (use.model_from_mesh.linear().isZero(0) && use.skin < 0 && model_.rig.animations.empty())
      return;
    for (const Primitive& primitive : meshes_[use.mesh]) {
      if (!primitive.look.geometry->mesh) continue;
      for (const auto& [variant, look] : primitive.variants) {
        model_.variants[variant].replaced.push_back(model_.parts.size());
        model_.variants[variant].parts.push_back(PartOf(use, look));
      }
      model_.parts.push_back(PartOf(use, primitive.look));
    }
  }

  using Columns = std::map<std::string, int>;

  const GltfDocument& document_;
  const tinygltf::Model& gltf_;
  std::set<std::string> warnings_;
  // By attributes, targets, indices, mode, coordinates and the channel that tangents follow.
  std::map<std::tuple<Columns, std::vector<Columns>, int, int, std::array<UvChannel, 2>, int>,
           Geometry>
      geometries_;
  std::map<int, std::vector<Primitive>> meshes_;  // By the file's index.
  std::set<int> used_materials_;
  std::map<int, Material> materials_;
  uint64_t triangles_ = 0;
  Model model_{.up_axis = 'y'};
};

}  // namespace

Model ImportGltf(const AssetFiles& files) {
  const GltfDocument document = LoadGltfDocument(files);
  return ModelReader(document).Read();
}

}  // namespace farlight
