#include "tests/support/studio.h"

#include <Eigen/Geometry>
#include <cstring>

#include "renderer/core/digest.h"
#include "server/wire/json_reader.h"

namespace farlight::test {
namespace {

std::unique_ptr<Server> server;
std::unique_ptr<client::Client> shared_client;

template <typename T>
T Sample(const v1::Frame& frame, int image, int x, int y) {
  const std::string& data = frame.images().at(image).data();
  const size_t offset = (static_cast<size_t>(y) * frame.width() + x) * sizeof(T);
  T value{};
  std::memcpy(&value, &data.at(offset + sizeof(T) - 1) + 1 - sizeof(T), sizeof(T));
  return value;
}

}  // namespace

Studio::Studio() {
  std::filesystem::create_directories(Scratch());
  std::filesystem::current_path(Scratch());
}

Studio::~Studio() {
  shared_client.reset();
  server.reset();
  std::error_code ignored;
  std::filesystem::remove_all(Scratch(), ignored);
}

const client::Client& TheClient() {
  TheAddress();
  return *shared_client;
}

// It starts at first use, so that tests which need no server have none of its threads.
const std::string& TheAddress() {
  static const std::string kAddress = [] {
    server = std::make_unique<Server>(
        ServerOptions{.grpc_address = "127.0.0.1:0", .cache_folder = Scratch() / "cache"});
    shared_client = std::make_unique<client::Client>(server->grpc_address());
    return server->grpc_address();
  }();
  return kAddress;
}

const std::filesystem::path& Scratch() {
  static const auto kFolder = std::filesystem::temp_directory_path() / ("farlight-" + RandomId());
  return kFolder;
}

std::string Fill(std::string_view pattern, const std::vector<std::string>& values) {
  std::string json;
  size_t next = 0;
  for (const char letter : pattern)
    json += letter == '$' ? values.at(next++) : std::string(1, letter);
  std::replace(json.begin(), json.end(), '\'', '"');
  return json;
}

std::string Text(const Vector3d& vector) {
  return fmt::format("[{}, {}, {}]", vector.x(), vector.y(), vector.z());
}

v1::Scene SceneOf(const std::string& json) {
  v1::Scene scene;
  wire::ReadJson(J(json), scene);
  return scene;
}

v1::Edit EditOf(const std::string& json) {
  v1::Edit edit;
  wire::ReadJson(J(json), edit);
  return edit;
}

Picture::Picture(const v1::Rendering& rendering) : frame_(rendering.frames().at(0)) {}

std::array<int, 3> Picture::color(int x, int y) const {
  const auto [r, g, b] = Sample<std::array<uint8_t, 3>>(frame_, 0, x, y);
  return {r, g, b};
}

Vector3d Picture::radiance(int x, int y) const {
  const auto [r, g, b] = Sample<std::array<float, 3>>(frame_, 1, x, y);
  return {r, g, b};
}

float Picture::depth(int x, int y) const { return Sample<float>(frame_, 2, x, y); }

uint32_t Picture::label(int x, int y) const { return Sample<uint32_t>(frame_, 3, x, y); }

Vector3d Picture::Ray(double x, double y) const {
  const v1::Intrinsics& k = frame_.intrinsics();
  const v1::Quaternion& q = frame_.pose().quaternion();
  return Eigen::Quaterniond(q.w(), q.x(), q.y(), q.z()) *
         Vector3d((x - k.cx()) / k.fx(), (y - k.cy()) / k.fy(), 1);
}

void Picture::ForEachPixel(const std::function<void(int x, int y)>& visit) const {
  for (int y = 0; y < height(); ++y) {
    for (int x = 0; x < width(); ++x) {
      visit(x, y);
      ASSERT_FALSE(testing::Test::HasFatalFailure()) << "at pixel " << x << ", " << y;
    }
  }
}

std::string Picture::Bytes() const {
  Digester digester;
  for (const v1::Image& image : frame_.images()) digester.Add(image.data());
  return digester.Finish();
}

v1::StepRequest StepOf(const std::string& edit_json) {
  v1::StepRequest step;
  *step.mutable_edit() = EditOf(edit_json);
  v1::View& view = *step.add_views();
  for (const char* output : {"color", "radiance", "depth", "label"}) view.add_outputs(output);
  return step;
}

Picture Draw(client::Session& session, const std::string& edit_json) {
  return Picture(session.Step(StepOf(edit_json)));
}

Picture Draw(const std::string& scene_json) {
  client::Session session = TheClient().Open(SceneOf(scene_json));
  return Draw(session);
}

std::string ErrorOf(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

double RelativeError(const Vector3d& actual, const Vector3d& expected) {
  return actual.allFinite() ? (actual - expected).cwiseAbs().maxCoeff() / expected.maxCoeff()
                            : INFINITY;
}

Vector3d Random::Direction() {
  const double z = Between(-1, 1);
  const double angle = Between(0, 2 * pi);
  return {std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z};
}

}  // namespace farlight::test
