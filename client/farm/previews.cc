#include "client/farm/previews.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>

#include "renderer/codec/encode.h"
#include "renderer/core/digest.h"
#include "renderer/core/error.h"
#include "renderer/core/files.h"
#include "renderer/core/text.h"
#include "renderer/import/image_decoder.h"

namespace farlight::farm {
namespace {

constexpr size_t kMostPictures = 48;
constexpr int kCellSide = 256;
constexpr int kGap = 4;

Bitmap Read(const std::filesystem::path& path) {
  return At(Quoted(path.string()), [&] { return DecodeImage(ReadFile(path)); });
}

// The largest size of the same shape that fits.
Extent Fitted(Extent size, Extent room) {
  const double scale = std::min(1.0 * room.width / size.width, 1.0 * room.height / size.height);
  return {std::max(1, static_cast<int>(size.width * scale)),
          std::max(1, static_cast<int>(size.height * scale))};
}

void Shrink(const Bitmap& picture, Extent size, uint32_t* corner, int stride) {
  const Srgb8 srgb;
  const auto span = [](int i, int from, int to) {
    return std::pair(i * from / to, std::max(i * from / to + 1, (i + 1) * from / to));
  };
  for (int y = 0; y < size.height; ++y) {
    const auto [top, bottom] = span(y, picture.size.height, size.height);
    for (int x = 0; x < size.width; ++x) {
      const auto [left, right] = span(x, picture.size.width, size.width);
      Eigen::Array4f sum = Eigen::Array4f::Zero();
      for (int v = top; v < bottom; ++v) {
        for (int u = left; u < right; ++u)
          sum += srgb.Load(picture.pixels[v * picture.size.width + u]);
      }
      corner[y * stride + x] = srgb.Store(sum / ((bottom - top) * (right - left)));
    }
  }
}

// Returns its process, or 0 if it cannot be started. No shell reads the arguments.
pid_t Spawn(std::vector<std::string> words, int input) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  pid_t process = 0;
  const int error =
      posix_spawnp(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error == 0 ? process : 0;
}

}  // namespace

void WriteContactSheet(const Pictures& pictures, const std::filesystem::path& file) {
  const int count = static_cast<int>(std::min(pictures.size(), kMostPictures));
  const int columns = std::min(count, static_cast<int>(std::ceil(std::sqrt(1.3 * count))));
  const Extent cell = Fitted(Read(pictures[0]).size, {kCellSide, kCellSide});
  const Extent size{columns * (cell.width + kGap) + kGap,
                    (count + columns - 1) / columns * (cell.height + kGap) + kGap};
  Image sheet;
  auto* pixels = sheet.Allocate<uint32_t>(size, PixelFormat::kRgbx8);
  std::fill_n(pixels, size.area(), 0xff202020);
  for (int i = 0; i < count; ++i) {
    const Bitmap picture = Read(pictures[i * pictures.size() / count]);
    const int x = kGap + i % columns * (cell.width + kGap);
    const int y = kGap + i / columns * (cell.height + kGap);
    Shrink(picture, Fitted(picture.size, cell), pixels + y * size.width + x, size.width);
  }
  WriteFile(file, Encode(sheet, {kColor, FileFormat::kJpeg}));
}

bool WriteVideo(const Pictures& pictures, double fps, const std::filesystem::path& file) {
  const std::filesystem::path part = PartialPath(file);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    Fail(ErrorCode::kInternal, "cannot make a pipe to ffmpeg");
  std::unique_ptr<FILE, int (*)(FILE*)> pipe(fdopen(ends[1], "w"), std::fclose);
  const pid_t ffmpeg = Spawn(
      {"ffmpeg", "-loglevel", "error", "-f", "image2pipe", "-framerate", fmt::format("{}", fps),
       "-i", "-", "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709",
       "-colorspace", "bt709", "-pix_fmt", "yuv420p", "-f", "mp4", "file:" + part.string()},
      ends[0]);
  close(ends[0]);
  if (ffmpeg == 0) return false;
  for (const std::filesystem::path& picture : pictures) {
    const std::string bytes = ReadFile(picture);
    if (std::fwrite(bytes.data(), 1, bytes.size(), pipe.get()) < bytes.size()) break;
  }
  pipe.reset();
  int status = 1;
  waitpid(ffmpeg, &status, 0);
  if (status != 0) {
    std::filesystem::remove(part);
    Fail(ErrorCode::kInternal, "ffmpeg could not write {}", Quoted(file.string()));
  }
  std::filesystem::rename(part, file);
  return true;
}

}  // namespace farlight::farm
