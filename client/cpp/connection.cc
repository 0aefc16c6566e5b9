#include "client/cpp/connection.h"

#include <map>
#include <regex>
#include <set>

#include "renderer/core/digest.h"
#include "renderer/core/files.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"

namespace farlight::client {
namespace {

constexpr size_t kPieceBytes = 1 << 20;

// A server, or a file that it parses, can ask for any path. Only these kinds of file are sent.
const std::set<std::string> kAssetTypes{
    ".bin", ".dae", ".exr", ".glb", ".glbin", ".glbuf", ".gltf", ".hdr", ".ies", ".jpeg",
    ".ldt", ".jpg", ".mtl", ".obj", ".ply",   ".png",   ".stl",  ".tga", ".webp"};

// Models made on Windows or macOS often name their files in another letter case.
std::filesystem::path InAnyCase(const std::filesystem::path& path) {
  std::error_code error;
  if (!path.has_filename() || std::filesystem::exists(path, error)) return path;
  const std::filesystem::path folder = InAnyCase(path.parent_path());
  std::vector<std::filesystem::path> alike;
  for (const auto& entry : std::filesystem::directory_iterator(folder / ".", error)) {
    if (Lowercase(entry.path().filename().string()) == Lowercase(path.filename().string()))
      alike.push_back(entry.path().filename());
  }
  return folder / (alike.size() == 1 ? alike[0] : path.filename());
}

v1::File Describe(const std::filesystem::path& path) {
  v1::File file;
  try {
    file.set_digest(DigestOf(MappedFile(path).bytes()));
  } catch (const Error& error) {
    file.set_error(error.what());
  }
  return file;
}

// Other YAML files often hold secrets, so one is sent only if it has a camera matrix.
v1::File DescribeCalibration(const std::filesystem::path& path) {
  static const std::regex kMatrix(R"(^\W{0,8}(camera[_ ]?matrix|k|mtx)\W?:)",
                                  std::regex::icase | std::regex::multiline);
  v1::File file = Describe(path);
  if (file.has_error()) return file;
  const MappedFile mapped(path);
  const std::string_view text = mapped.bytes().substr(0, limits::kCalibrationBytes);
  if (!std::regex_search(text.begin(), text.end(), kMatrix))
    file.set_error("it has no camera_matrix or K in UTF-8 text, so it is not uploaded");
  return file;
}

}  // namespace

void Connection::Check(const grpc::Status& status) const {
  if (status.ok()) return;
  const auto code = static_cast<ErrorCode>(status.error_code());
  // The server never says UNKNOWN, but a proxy that has lost it may.
  if (code == ErrorCode::kUnavailable || status.error_code() == grpc::UNKNOWN)
    Fail(ErrorCode::kUnavailable, "no answer from the server at {}: {}", address_,
         status.error_message());
  throw Error(code, status.error_message());
}

std::shared_ptr<Connection> Connection::Pinned() const {
  auto copy = std::make_shared<Connection>(*this);
  copy->Repin();
  return copy;
}

void Connection::Repin() {
  node_.clear();
  node_ = Printable(Call(&Stub::GetServerInfo, {}).node());
}

void Connection::Supply(const v1::FileNeeds& needs, const std::filesystem::path& folder,
                        Files& files) {
  for (const std::string& path : needs.paths()) {
    const std::string type = FileType(path);
    if (kAssetTypes.contains(type)) {
      files[path] = Describe(InAnyCase(folder / path));
    } else if (type == ".yaml" || type == ".yml") {
      files[path] = DescribeCalibration(InAnyCase(folder / path));
    } else {
      files[path].set_error("only models, their parts, images and calibrations are uploaded");
    }
  }
  std::map<std::string, std::string> paths;
  for (const auto& [path, file] : files) paths[file.digest()] = path;
  for (const std::string& digest : needs.digests()) {
    if (digest.empty() || !paths.contains(digest))
      Fail(ErrorCode::kInternal, "the server asked for a file that was not offered");
    const std::filesystem::path path = InAnyCase(folder / paths[digest]);
    At(Quoted(path.string()), [&] { Upload(digest, MappedFile(path).bytes()); });
  }
}

void Connection::Upload(const std::string& digest, std::string_view bytes) {
  grpc::ClientContext context;
  v1::UploadResponse response;
  const auto writer = stub_.Upload(Signed(context), &response);
  v1::UploadRequest piece;
  piece.set_digest(digest);
  do {
    piece.mutable_data()->assign(bytes.substr(0, kPieceBytes));
    bytes.remove_prefix(piece.data().size());
  } while (writer->Write(piece) && !bytes.empty());
  writer->WritesDone();
  Check(writer->Finish());
}

std::optional<v1::Rendering> ReadRendering(grpc::internal::ReaderInterface<v1::Rendering>& reader) {
  v1::Rendering rendering;
  if (!reader.Read(&rendering)) return std::nullopt;
  for (v1::Rendering part; rendering.continued(); rendering.set_continued(part.continued())) {
    if (!reader.Read(&part)) return std::nullopt;
    const auto frame = static_cast<int>(part.chunk().frame());
    const auto image = static_cast<int>(part.chunk().image());
    if (frame < 0 || frame >= rendering.frames_size() || image < 0 ||
        image >= rendering.frames(frame).images_size()) {
      Fail(ErrorCode::kInternal, "the server sent a chunk of no image");
    }
    rendering.mutable_frames(frame)->mutable_images(image)->mutable_data()->append(
        part.chunk().data());
  }
  return rendering;
}

v1::Rendering Checked(v1::Rendering rendering) {
  if (rendering.has_error())
    throw Error(static_cast<ErrorCode>(rendering.error().code()), rendering.error().message());
  return rendering;
}

v1::SceneSource OfferSceneFile(const std::filesystem::path& path) {
  const v1::File file = Describe(path);
  if (file.has_error())
    Fail(ErrorCode::kNotFound, "cannot read {}: {}", Quoted(path.string()), file.error());
  v1::SceneSource source;
  source.set_path(path.filename().string());
  if (Printable(source.path()) != source.path())
    Reject("{}: a file's name must be printable UTF-8", Quoted(path.string()));
  (*source.mutable_files())[source.path()] = file;
  return source;
}

}  // namespace farlight::client
