#include "client/cli/env.h"

#include <CLI/CLI.hpp>

#include "client/cli/probe_files.h"
#include "renderer/core/error.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/import/bracket.h"
#include "renderer/import/constellation.h"
#include "renderer/import/sky_sources.h"

namespace farlight::cli {
namespace {

using shading::vec2, shading::vec3;

const std::map<std::string, ProbeLayout> kLayouts{
    {"lat_long", ProbeLayout::kLatLong},     {"mirror_ball", ProbeLayout::kMirrorBall},
    {"angular", ProbeLayout::kAngular},      {"cross", ProbeLayout::kCross},
    {"tall_cross", ProbeLayout::kTallCross}, {"cube_stack", ProbeLayout::kCubeStack}};

struct Options {
  std::string probe;
  std::string from;
  std::string to = "lat_long";
  std::string out;
  int width = 0;
  std::string plate;
  double plate_fov_deg = 0;
  std::vector<std::string> photographs;
  std::vector<std::string> seconds;
  int count = 64;
  std::string placement = "k_means";
  std::string ball;
  float albedo = 0.18f;
};

ProbeFile ProbeOf(const Options& options) {
  return ReadProbe(options.probe,
                   options.from.empty() ? ProbeLayout::kAutomatic : kLayouts.at(options.from));
}

Radiances AsLatLong(const ProbeFile& probe) {
  if (probe.layout == ProbeLayout::kLatLong) return probe.image;
  return DrawProbe(
      ProbeLayout::kLatLong,
      ExtentOf(ProbeLayout::kLatLong, LatLongWidth(probe.layout, probe.image.size)), 2,
      [&](vec3 direction) { return RadianceToward(probe.image, probe.layout, direction); });
}

void Convert(const Options& options) {
  const ProbeFile probe = ProbeOf(options);
  const ProbeLayout layout = kLayouts.at(options.to);
  const Radiances plate =
      options.plate.empty() ? Radiances() : ReadProbe(options.plate, ProbeLayout::kLatLong).image;
  const vec2 half = vec2(plate.size.width, plate.size.height) /
                    static_cast<float>(std::max(plate.size.height, 1)) *
                    static_cast<float>(std::tan(options.plate_fov_deg * M_PI / 360));
  const auto radiance = [&](vec3 d) -> Eigen::Array4f {
    Eigen::Array4f own = RadianceToward(probe.image, probe.layout, d);
    if (plate.pixels.empty() || d.x <= 0) return own;
    const vec2 at = vec2(-d.y, -d.z) / (d.x * half);
    const float share = std::clamp(10 * (1 - std::max(std::abs(at.x), std::abs(at.y))), 0.0f, 1.0f);
    return share > 0 ? (own + share * (plate.At(0.5f + at / 2.0f) - own)).eval() : own;
  };
  const int detail = LatLongWidth(probe.layout, probe.image.size);
  const int width =
      options.width > 0 ? options.width : detail * 240 / LatLongWidth(layout, {240, 240});
  const Extent size = ExtentOf(layout, width);
  // Enough that no pixel of the probe, such as a sun, falls between them.
  const int samples = 1 + (2 * detail - 1) / LatLongWidth(layout, size);
  WriteImage(options.out, DrawProbe(layout, size, samples, radiance));
}

double SecondsOf(const std::string& text) {
  const size_t slash = text.find('/');
  double above = 0;
  double below = 1;
  if (!CLI::detail::lexical_cast(text.substr(0, slash), above) ||
      (slash != std::string::npos && !CLI::detail::lexical_cast(text.substr(slash + 1), below)) ||
      !(above / below >= 1e-9 && above / below <= 1e9))
    Reject("--seconds: expected a time such as 2 or 1/60, but found {}", Quoted(text));
  return above / below;
}

void Merge(const Options& options) {
  if (options.seconds.size() != options.photographs.size())
    Reject("--seconds: expected {} times, but found {}", options.photographs.size(),
           options.seconds.size());
  std::vector<Exposure> exposures;
  for (const std::string& path : options.photographs) {
    const Extent size = exposures
                            .emplace_back(Exposure{ReadProbe(path, ProbeLayout::kLatLong).image,
                                                   SecondsOf(options.seconds[exposures.size()])})
                            .image.size;
    if (size != exposures[0].image.size)
      Reject("{} is {}x{} pixels, unlike the first", Quoted(path), size.width, size.height);
  }
  WriteImage(options.out, MergeBracket(exposures));
}

void PrintLights(const std::string& name, const std::vector<SkySource>& sources) {
  fmt::print("{{\"lights\": [\n");
  for (size_t i = 0; i < sources.size(); ++i) {
    const auto [x, y, z] = sources[i].direction;
    const auto [r, g, b] = sources[i].lux;
    const float lux = shading::Luminance({r, g, b});
    fmt::print(
        R"(  {{"name": "{}{}", "directional": {{"angle_deg": {:.2f}}}, "intensity": {:.6g}, )"
        R"("color": [{:.4f}, {:.4f}, {:.4f}], "pose": {{"direction": [{:.5f}, {:.5f}, {:.5f}]}}}}{})",
        name, sources.size() > 1 ? std::to_string(i) : "", sources[i].half_angle * 360 / M_PI, lux,
        r / lux, g / lux, b / lux, -x, -y, -z, i + 1 < sources.size() ? ",\n" : "\n");
  }
  fmt::print("]}}\n");
}

CLI::App* AddProbeCommand(CLI::App& env, const char* name, const char* purpose, Options& options) {
  CLI::App* command = env.add_subcommand(name, purpose);
  command->add_option("probe", options.probe, "Image file")->type_name("FILE")->required();
  command->add_option("--from", options.from, "Its layout, if its shape does not tell")
      ->transform(CLI::IsMember(kLayouts, CLI::ignore_case));
  return command;
}

}  // namespace

void AddEnv(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  CLI::App& env =
      *app.add_subcommand("env", "Convert, merge and analyse light probes")->require_subcommand(1);
  const auto add_out = [&](CLI::App* command) {
    command->add_option("--out", options->out, "An .hdr, .exr, .png or .jpg file")
        ->type_name("FILE")
        ->required();
  };

  CLI::App* convert =
      AddProbeCommand(env, "convert", "Write a probe in another layout or format", *options);
  add_out(convert);
  convert->add_option("--to", options->to)
      ->capture_default_str()
      ->transform(CLI::IsMember(kLayouts, CLI::ignore_case));
  convert->add_option("--width", options->width, "Default: one that keeps the detail")
      ->check(CLI::Range(4U, limits::kImageSide));
  CLI::Option* plate =
      convert->add_option("--plate", options->plate, "A photograph of what a mirror ball hides")
          ->type_name("FILE");
  plate->needs(
      convert->add_option("--plate-fov", options->plate_fov_deg, "Its vertical angle, in degrees")
          ->check(CLI::Range(1.0, 170.0))
          ->needs(plate));
  convert->callback([=] { Convert(*options); });

  CLI::App* merge = env.add_subcommand("merge", "Merge a bracket of exposures into one image");
  merge->add_option("photographs", options->photographs)->type_name("FILE")->required();
  merge->add_option("--seconds", options->seconds, "The exposure of each, such as 1/500,1/30,0.5")
      ->type_name("LIST")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->required();
  add_out(merge);
  merge->callback([=] { Merge(*options); });

  CLI::App* lights =
      AddProbeCommand(env, "lights", "Print lights that stand for a probe", *options);
  lights->add_option("--count", options->count)
      ->capture_default_str()
      ->check(CLI::Range(1, limits::kConstellation));
  lights->add_option("--placement", options->placement)
      ->capture_default_str()
      ->transform(CLI::IsMember({"k_means", "penrose"}, CLI::ignore_case));
  lights->callback([=] {
    PrintLights("sky", Constellation(AsLatLong(ProbeOf(*options)), options->count,
                                     options->placement == "penrose" ? Placement::kPenrose
                                                                     : Placement::kMeans));
  });

  CLI::App* sun = AddProbeCommand(env, "sun", "Print the sun that a clipped probe lacks", *options);
  sun->add_option("--ball", options->ball, "A photograph of a matte grey ball, cropped to it")
      ->type_name("FILE")
      ->required();
  sun->add_option("--albedo", options->albedo, "Of the ball")
      ->capture_default_str()
      ->check(CLI::Range(0.01, 1.0));
  sun->callback([=] {
    PrintLights("sun", {RecoverSun(AsLatLong(ProbeOf(*options)),
                                   ReadProbe(options->ball, ProbeLayout::kLatLong).image,
                                   options->albedo)});
  });
}

}  // namespace farlight::cli
