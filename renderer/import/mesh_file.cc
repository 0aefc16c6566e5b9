#include "renderer/import/mesh_file.h"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <tbb/parallel_for.h>

#include <assimp/Importer.hpp>

#include "renderer/core/error.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/import/mesh_file_checks.h"
#include "renderer/import/mesh_file_materials.h"
#include "renderer/import/mesh_file_references.h"
#include "renderer/import/node_transform.h"
#include "renderer/import/prepare_mesh.h"
#include "renderer/shading/color.h"

namespace farlight {
namespace {

// Shows Assimp the upload, and nothing of the disk.
class Upload : public Assimp::IOSystem {
 public:
  Upload(const AssetFiles& files, std::string name) : files_(files), name_(std::move(name)) {}

  bool Exists(const char* path) const override { return Find(path).has_value(); }
  char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* path, const char* /*mode*/) override {
    const std::optional<std::string_view> file = Find(path);
    if (!file) return nullptr;
    const std::string_view bytes = WithoutBom(*file);
    return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  }

 private:
  std::optional<std::string_view> Find(const char* path) const {
    return path == name_ ? files_.main : FindSideFile(files_, path);
  }

  const AssetFiles& files_;
  std::string name_;
};

MeshData ReadMesh(const aiMesh& source, bool use_normals) {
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
  for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
    if (face.mNumIndices == 3)
      mesh.indices.insert(mesh.indices.end(), face.mIndices, face.mIndices + 3);
  }
  return mesh;
}

std::vector<Part> ReadParts(const aiScene& scene, const AssetFiles& files,
                            std::set<std::string>& warnings) {
  MeshFileMaterials materials(files, warnings);
  std::vector<Part> parts;
  uint64_t faces = 0;
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    faces += mesh->mNumFaces;
    if (mesh->mNumFaces == 0 ||
        (mesh->mPrimitiveTypes & (aiPrimitiveType_POINT | aiPrimitiveType_LINE)))
      warnings.insert("its points and lines are not drawn");
    parts.push_back({nullptr, materials.Read(*scene.mMaterials[mesh->mMaterialIndex])});
  }
  if (faces > limits::kModelTriangles) {
    Fail(ErrorCode::kResourceExhausted, "it has {} triangles; the limit is {}", faces,
         limits::kModelTriangles);
  }
  tbb::parallel_for(size_t{0}, parts.size(), [&](size_t i) {
    // An STL file's normals only repeat what its corners say, and are often zero or stale.
    parts[i].mesh = At("the mesh " + Quoted(scene.mMeshes[i]->mName.C_Str()), [&] {
      return PrepareMesh(ReadMesh(*scene.mMeshes[i], files.type != ".stl"));
    });
  });
  return parts;
}

void Place(const aiNode& node, const Eigen::Affine3d& model_from_parent,
           const std::vector<Part>& parts, Model& model) {
  using Rows = Eigen::Matrix<ai_real, 4, 4, Eigen::RowMajor>;
  const Eigen::Affine3d model_from_node = At("the node " + Quoted(node.mName.C_Str()), [&] {
    return CheckedTransform(model_from_parent *
                            Eigen::Affine3d(Rows(node.mTransformation[0]).cast<double>()));
  });
  for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
    if (parts.at(index).mesh && !model_from_node.linear().isZero(0))
      model.parts.push_back({parts[index].mesh, parts[index].material, model_from_node});
  }
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
    Place(*child, model_from_node, parts, model);
}

}  // namespace

Model ImportMeshFile(const AssetFiles& files) {
  CheckWhole(files.type, WithoutBom(files.main));
  const std::string name = "model" + files.type;
  Assimp::Importer importer;
  importer.SetIOHandler(new Upload(files, name));  // It takes ownership.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene =
      importer.ReadFile(name, aiProcess_ValidateDataStructure | aiProcess_Triangulate);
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
  const Eigen::Affine3d model_from_root =
      files.type == ".dae" ? ZUpFromYUp() : Eigen::Affine3d::Identity();
  Model model;
  Place(*scene->mRootNode, model_from_root, ReadParts(*scene, files, warnings), model);
  if (model.parts.empty()) warnings.insert("it has no triangles");
  model.warnings.assign(warnings.begin(), warnings.end());
  return model;
}

}  // namespace farlight
