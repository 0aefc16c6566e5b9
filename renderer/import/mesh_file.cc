#include "renderer/import/mesh_file.h"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <tbb/parallel_for.h>

#include <assimp/Importer.hpp>
#include <numeric>

#include "renderer/core/error.h"
#include "renderer/core/text.h"
#include "renderer/import/mesh_file_checks.h"
#include "renderer/import/mesh_file_materials.h"
#include "renderer/import/mesh_file_references.h"
#include "renderer/import/ply_faces.h"
#include "renderer/import/prepare_mesh.h"
#include "renderer/import/rig_builder.h"
#include "renderer/import/strokes.h"
#include "renderer/shading/color.h"

namespace farlight {
namespace {

// Assimp drops a vertex of an OBJ file that has a number such as ".5". Empty if there is none.
std::string WithLeadingZeros(std::string_view obj) {
  std::string mended;
  size_t copied = 0;
  for (size_t start = 0, end = 0; start < obj.size(); start = end + 1) {
    end = std::min(obj.find('\n', start), obj.size());
    for (size_t at = start + 1; obj[start] == 'v' && at < end; ++at) {
      if (obj[at] != '.' || (obj[at - 1] != ' ' && obj[at - 1] != '\t')) continue;
      mended.append(obj, copied, at - copied) += '0';
      copied = at;
    }
  }
  return copied == 0 ? "" : mended.append(obj, copied);
}

// Shows Assimp the upload, and nothing of the disk.
class Upload : public Assimp::IOSystem {
 public:
  Upload(const AssetFiles& files, std::string name)
      : files_(files),
        name_(std::move(name)),
        mended_(files.type == ".obj" ? WithLeadingZeros(WithoutBom(files.main)) : "") {}

  bool Exists(const char* path) const override { return Find(path).has_value(); }
  char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* path, const char* /*mode*/) override {
    const std::optional<std::string_view> file = Find(path);
    if (!file) return nullptr;
    const std::string_view bytes = file->empty() ? "" : WithoutBom(*file);  // Never null.
    return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  }

 private:
  std::optional<std::string_view> Find(const char* path) const {
    if (path != name_) return FindSideFile(files_, path);
    return mended_.empty() ? files_.main : mended_;
  }

  const AssetFiles& files_;
  std::string name_;
  std::string mended_;
};

MeshData ReadVertices(const aiMesh& source, bool use_normals) {
  MeshData mesh;
  mesh.has_normals = use_normals && source.HasNormals();
  mesh.has_colors = source.HasVertexColors(0);
  mesh.vertices.resize(source.mNumVertices);
  for (size_t i = 0; i < mesh.vertices.size(); ++i) {
    Vertex& vertex = mesh.vertices[i];
    const auto triple = [](const aiVector3D& v) { return Position{v.x, v.y, v.z}; };
    vertex.position = triple(source.mVertices[i]);
    if (mesh.has_normals) vertex.normal = triple(source.mNormals[i]);
    if (source.HasTextureCoords(0))
      vertex.uv0 = {source.mTextureCoords[0][i].x, 1 - source.mTextureCoords[0][i].y};
    for (int c = 0; mesh.has_colors && c < 3; ++c)
      vertex.color[c] = ColorChannel(shading::LinearFromSrgb(source.mColors[0][i][c]));
  }
  return mesh;
}

// A mesh's triangles, lines and points. One with no faces is a point cloud.
std::vector<Part> ReadParts(const aiMesh& source, const Material& material,
                            const AssetFiles& files) {
  // An STL file's normals only repeat what its corners say, and are often zero or stale.
  MeshData mesh = ReadVertices(source, files.type != ".stl");
  std::array<std::vector<uint32_t>, 3> corners;
  for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
    std::vector<uint32_t>& list = corners.at(face.mNumIndices - 1);
    list.insert(list.end(), face.mIndices, face.mIndices + face.mNumIndices);
  }
  auto& [points, lines, triangles] = corners;
  if (source.mNumFaces == 0) {
    points.resize(mesh.vertices.size());
    std::iota(points.begin(), points.end(), 0);
  }
  std::vector<Part> parts{{PrepareMesh(PointsAsTriangles(mesh, points)), material},
                          {PrepareMesh(LinesAsTriangles(mesh, lines)), material}};
  // A scan's colours have its light in them.
  for (Part& part : parts) part.material.unlit = mesh.has_colors && !mesh.has_normals;
  mesh.indices = std::move(triangles);
  if (files.type == ".ply") PaintPlyFaces(files.main, mesh);
  parts.push_back({PrepareMesh(std::move(mesh)), material});
  std::erase_if(parts, [](const Part& part) { return !part.mesh; });
  return parts;
}

// For each of its meshes.
std::vector<std::vector<Part>> ReadMeshes(const aiScene& scene, const AssetFiles& files,
                                          std::set<std::string>& warnings) {
  MeshFileMaterials reader(files, warnings);
  std::vector<Material> materials;
  uint64_t faces = 0;
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    faces += mesh->mNumFaces;
    materials.push_back(reader.Read(*scene.mMaterials[mesh->mMaterialIndex]));
  }
  CheckTriangleCount(faces);
  std::vector<std::vector<Part>> parts(materials.size());
  tbb::parallel_for(size_t{0}, parts.size(), [&](size_t i) {
    parts[i] = At("the mesh " + Quoted(scene.mMeshes[i]->mName.C_Str()),
                  [&] { return ReadParts(*scene.mMeshes[i], materials[i], files); });
  });
  return parts;
}

Eigen::Affine3d TransformOf(const aiNode& node) {
  return Eigen::Affine3d(
      Eigen::Matrix<ai_real, 4, 4, Eigen::RowMajor>(node.mTransformation[0]).cast<double>());
}

void Place(const aiNode& node, int32_t place, const std::vector<std::vector<Part>>& meshes,
           RigBuilder& builder, Model& model) {
  const Eigen::Affine3d model_from_node =
      place < 0 ? builder.rig().model_from_root : builder.model_from(place);
  for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
    for (const Part& part : meshes.at(index)) {
      if (!model_from_node.linear().isZero(0))
        model.parts.push_back({part.mesh, part.material, model_from_node, place});
    }
  }
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
    const std::string name = child->mName.C_Str();
    const int32_t added = At("the node " + Quoted(name), [&] {
      // Assimp makes up names that start so.
      return builder.Add(name.starts_with('$') ? "" : name, builder.rig().nodes.size(), place,
                         TransformOf(*child));
    });
    Place(*child, added, meshes, builder, model);
  }
}

char UpAxisOfDae(std::string_view xml) {
  const std::string_view start = xml.substr(0, xml.find("</up_axis>"));
  const size_t end = start.size() < xml.size() ? start.rfind("_UP") : std::string_view::npos;
  return end != std::string_view::npos && end > 0 ? Lowercase(start.substr(end - 1, 1))[0] : 'y';
}

}  // namespace

Model ImportMeshFile(const AssetFiles& files) {
  CheckWhole(files.type, WithoutBom(files.main));
  const std::string name = "model" + files.type;
  Assimp::Importer importer;
  importer.SetIOHandler(new Upload(files, name));  // It takes ownership.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = importer.ReadFile(name, 0);
  // Both steps refuse a point cloud, which has no faces to check.
  if (scene != nullptr &&
      std::ranges::any_of(std::span(scene->mMeshes, scene->mNumMeshes), &aiMesh::HasFaces)) {
    scene = importer.ApplyPostProcessing(aiProcess_ValidateDataStructure | aiProcess_Triangulate);
  }
  if (scene == nullptr) Reject("it is damaged: {}", Printable(importer.GetErrorString(), 300));
  if (!scene->HasMeshes()) Reject("it holds no mesh");

  std::set<std::string> warnings;
  if (scene->HasAnimations()) warnings.insert("its animations are ignored");
  if (files.type == ".obj") {
    for (const std::string& library : MaterialLibraries(files.main)) {
      if (!FindSideFile(files, library))
        warnings.insert(fmt::format("its material library {} cannot be read", Quoted(library)));
    }
  }
  // Assimp turns every DAE file to +y up.
  const bool dae = files.type == ".dae";
  RigBuilder builder(CheckedTransform((dae ? ZUpFromYUp() : Eigen::Affine3d::Identity()) *
                                      TransformOf(*scene->mRootNode)));
  Model model{.up_axis = dae ? UpAxisOfDae(files.main) : 'z'};
  Place(*scene->mRootNode, -1, ReadMeshes(*scene, files, warnings), builder, model);
  model.rig = builder.Finish();
  if (model.parts.empty()) warnings.insert("it has nothing to draw");
  model.warnings.assign(warnings.begin(), warnings.end());
  return model;
}

}  // namespace farlight
