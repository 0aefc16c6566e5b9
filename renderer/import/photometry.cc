#include "renderer/import/photometry.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "renderer/core/error.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/shading/lights.h"

namespace farlight {
namespace {

constexpr double kDegree = std::numbers::pi / 180;

// Candelas over two angles, in degrees.
struct Web {
  enum Type { kC = 1, kB, kA };

  Type type = kC;
  std::vector<double> vertical;
  std::map<double, std::vector<double>> planes;  // By the horizontal angle.

  // Gives each plane a twin across the plane at this angle.
  void Mirror(double about) {
    for (const auto& [angle, values] : std::map(planes)) {
      const double twin = 2 * about - angle;
      planes.try_emplace(type == kC ? twin - 360 * std::floor(twin / 360) : twin, values);
    }
  }

  double At(double horizontal, double down) const {
    constexpr double kSlack = 1e-6;
    if (down < vertical.front() - kSlack || down > vertical.back() + kSlack) return 0;
    const size_t next =
        std::upper_bound(vertical.begin() + 1, vertical.end() - 1, down) - vertical.begin();
    const double share = (down - vertical[next - 1]) / (vertical[next] - vertical[next - 1]);
    const auto in = [&](const auto plane) {
      return std::lerp(plane->second[next - 1], plane->second[next], share);
    };
    const auto after = planes.lower_bound(horizontal - kSlack);
    if (after == planes.end() || after->first < horizontal + kSlack)
      return after == planes.end() ? 0 : in(after);
    if (after == planes.begin()) return 0;
    const auto before = std::prev(after);
    return std::lerp(in(before), in(after),
                     (horizontal - before->first) / (after->first - before->first));
  }
};

// Numbers or lines, with errors that say where.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }

  std::string_view Line() {
    const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
    Skip(line.size());
    Skip(rest_.substr(0, 2) == "\r\n" ? 2 : std::min<size_t>(rest_.size(), 1));
    return line;
  }

  // EULUMDAT may have a decimal comma, where IES has commas between numbers.
  double Number(std::string_view what, std::string_view separators) {
    Skip(std::min(rest_.find_first_not_of(separators), rest_.size()));
    if (done()) Reject("it is cut short at line {}, before {}", line_, what);
    std::string word(rest_.substr(0, rest_.find_first_of(separators)));
    Skip(word.size());
    std::ranges::replace(word, ',', '.');
    double value = 0;
    const auto [end, error] =
        std::from_chars(word.data() + word.starts_with('+'), word.data() + word.size(), value);
    if (error != std::errc() || *end != '\0' || !(std::abs(value) <= limits::kMagnitude))
      Reject("line {}: expected {}, but found {}", line_, what, Quoted(word));
    return value;
  }

  size_t Count(std::string_view what, std::string_view separators, size_t least, size_t most) {
    const double value = Number(what, separators);
    if (value != std::floor(value) || value < static_cast<double>(least) ||
        value > static_cast<double>(most))
      Reject("line {}: {} is {}; expected {} to {}", line_, what, value, least, most);
    return static_cast<size_t>(value);
  }

  std::vector<double> Numbers(std::string_view what, std::string_view separators, size_t count,
                              double scale = 1) {
    std::vector<double> values;
    while (values.size() < count) values.push_back(Number(what, separators) * scale);
    return values;
  }

  std::vector<double> Angles(std::string_view separators, size_t count) {
    std::vector<double> angles = Numbers("an angle", separators, count);
    if (std::ranges::adjacent_find(angles, std::greater_equal()) != angles.end())
      Reject("line {}: the angles up to here do not rise", line_);
    return angles;
  }

 private:
  void Skip(size_t count) {
    line_ += std::count(rest_.begin(), rest_.begin() + count, '\n');
    rest_.remove_prefix(count);
  }

  std::string_view rest_;
  size_t line_ = 1;
};

constexpr size_t kMostAngles = 10000;

// From the line after TILT. `lamp_factor` says that the number after the ballast's counts too.
Web ReadIes(Scanner& in, bool tilt_included, bool lamp_factor) {
  constexpr std::string_view kGaps = " \t\r\n,\x1a";
  if (tilt_included) {
    in.Number("the lamp's geometry", kGaps);
    in.Numbers("a tilt", kGaps, 2 * in.Count("the number of tilts", kGaps, 0, kMostAngles));
  }
  double scale = in.Numbers("the lamps, lumens and multiplier", kGaps, 3)[2];
  const size_t rows = in.Count("the number of vertical angles", kGaps, 2, kMostAngles);
  const size_t columns = in.Count("the number of horizontal angles", kGaps, 1, kMostAngles);
  Web web{static_cast<Web::Type>(in.Count("the photometric type", kGaps, 1, 3))};
  const std::vector<double> rest = in.Numbers("the size, ballast and watts", kGaps, 7);
  if (rest[4] > 0) scale *= rest[4];
  if (rest[5] > 0 && lamp_factor) scale *= rest[5];
  web.vertical = in.Angles(kGaps, rows);
  const std::vector<double> horizontal = in.Angles(kGaps, columns);
  for (const double angle : horizontal)
    web.planes[angle] = in.Numbers("a candela value", kGaps, rows, scale);

  const double first = horizontal.front();
  const double last = horizontal.back();
  if (web.type != Web::kC) {
    if (first == 0) web.Mirror(0);
    if (web.vertical.front() != 0) return web;
    for (size_t i = 1; i < rows; ++i) {
      web.vertical.insert(web.vertical.begin(), -web.vertical[2 * i - 1]);
      for (auto& [angle, values] : web.planes) values.insert(values.begin(), values[2 * i - 1]);
    }
    return web;
  }
  if (last == 90 || (first == 90 && last == 270)) web.Mirror(90);
  if (first == 0 && (last == 90 || last == 180)) web.Mirror(0);
  return web;
}

Web ReadEulumdat(Scanner in) {
  constexpr std::string_view kGaps = " \t\r\n\x1a";
  const auto skip_lines = [&](size_t count) {
    while (count-- > 0) in.Line();
  };
  skip_lines(1);
  in.Number("EULUMDAT's type, as no line starts with IES's 'TILT='", kGaps);
  const size_t symmetry = in.Count("the symmetry", kGaps, 0, 4);
  const size_t columns = in.Count("the number of C planes", kGaps, 1, kMostAngles);
  in.Number("their spacing", kGaps);
  const size_t rows = in.Count("the number of angles in each", kGaps, 2, kMostAngles);
  skip_lines(1 + 17);  // The rest of that line, and lines 7 to 23.
  const double conversion = in.Number("the conversion factor", kGaps);
  skip_lines(2);
  const size_t sets = in.Count("the number of sets of lamps", kGaps, 1, 1000);
  skip_lines(3);
  const double lumens = in.Number("the lamps' lumens", kGaps);
  skip_lines(1 + 3 + 6 * (sets - 1) + 10);
  const std::vector<double> horizontal = in.Angles(kGaps, columns);
  Web web{Web::kC, in.Angles(kGaps, rows)};
  // With symmetry about C90 and C270, the planes run from C270 through C0.
  const size_t first = symmetry == 3 ? 3 * columns / 4 : 0;
  const size_t count =
      std::array{columns, size_t{1}, columns / 2 + 1, columns / 2 + 1, columns / 4 + 1}[symmetry];
  for (size_t i = first; i < first + count; ++i) {
    web.planes[horizontal[i % columns]] = in.Numbers(
        "an intensity", kGaps, rows, (conversion > 0 ? conversion : 1) * std::abs(lumens) / 1000);
  }
  if (symmetry >= 3) web.Mirror(90);
  if (symmetry == 2 || symmetry == 4) web.Mirror(0);
  return web;
}

Web ReadWeb(std::string_view file) {
  Scanner in(file);
  const std::string title = Lowercase(Scanner(file).Line());
  while (!in.done()) {
    std::string line = Lowercase(in.Line());
    std::erase_if(line, [](char c) { return c == ' ' || c == '\t'; });
    if (line.starts_with("tilt="))
      return ReadIes(in, line == "tilt=include", !title.contains("lm-63"));
  }
  return ReadEulumdat(Scanner(file));
}

}  // namespace

Profile ReadProfile(std::string_view file) {
  Web web = ReadWeb(WithoutBom(file));
  if (web.type == Web::kC) {
    const auto [first, last] = std::pair(*web.planes.begin(), *web.planes.rbegin());
    web.planes.try_emplace(first.first + 360, first.second);
    web.planes.try_emplace(last.first - 360, last.second);
  }
  Profile profile;
  for (int row = 0; row < shading::kProfileRows; ++row) {
    for (int column = 0; column < shading::kProfileColumns; ++column) {
      const double down = 180.0 * row / (shading::kProfileRows - 1);
      const double around = 360.0 * column / (shading::kProfileColumns - 1);
      // A floodlight's beam is +z, its right +x and its top -y.
      const double right = std::sin(down * kDegree) * std::cos(around * kDegree);
      const double up = std::sin(down * kDegree) * std::sin(around * kDegree);
      const double ahead = std::cos(down * kDegree);
      const double cd = web.type == Web::kC ? web.At(around, down)
                        : web.type == Web::kB
                            ? web.At(std::asin(right) / kDegree, std::atan2(up, ahead) / kDegree)
                            : web.At(std::atan2(right, ahead) / kDegree, std::asin(up) / kDegree);
      profile.shares.push_back(static_cast<float>(std::clamp(cd, 0.0, limits::kMagnitude)));
    }
  }
  const float peak = *std::ranges::max_element(profile.shares);
  if (peak <= 0) Reject("it gives no light");
  profile.peak_cd = peak;
  for (float& share : profile.shares) share /= peak;
  return profile;
}

}  // namespace farlight
