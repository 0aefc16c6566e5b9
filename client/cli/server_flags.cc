#include "client/cli/server_flags.h"

#include <CLI/CLI.hpp>

#include "renderer/core/error.h"
#include "renderer/core/flag_limits.h"
#include "renderer/core/text.h"

namespace farlight::cli {
namespace {

// gRPC would take an address with no port as port 443, and a large port modulo 65536.
CLI::Validator Address(bool may_be_off) {
  const auto check = [=](std::string& address) -> std::string {
    if (may_be_off && address == "off") return address = "";
    const size_t colon = address.rfind(':');
    const std::string port = colon == std::string::npos ? "" : address.substr(colon + 1);
    const bool valid = colon > 0 && !port.empty() && port.size() <= 5 &&
                       port.find_first_not_of("0123456789") == std::string::npos &&
                       std::stoi(port) <= 65535;
    return valid ? "" : "expected HOST:PORT, but found " + Quoted(address);
  };
  return {check, ""};
}

// Returns those that choose devices.
std::array<CLI::Option*, 2> AddServerOptions(CLI::App& command, ServerOptions& server) {
  command
      .add_option("--cache", server.cache_folder,
                  "Folder for uploads and prepared assets; safe to delete")
      ->type_name("DIR")
      ->capture_default_str();
  for (limits::Limit* limit : limits::All()) {
    CLI::Option* option =
        command.add_option(std::string(limit->flag), limit->value, std::string(limit->help))
            ->group(command.get_name() == "serve" ? "Limits" : "")
            ->capture_default_str();
    const CLI::Range range(uint64_t{1}, limit->most);
    option->check(CLI::Validator(range).description(""));
    if (limit->help.starts_with("Bytes"))
      option->transform(CLI::AsSizeValue(false).description(""))->type_name("SIZE");
  }
  return {command
              .add_option("--device", server.devices.devices,
                          "Indices or UUIDs from 'farlight devices'; default: every GPU")
              ->type_name("LIST")
              ->delimiter(',')
              ->allow_extra_args(false),
          command.add_flag("--require-gpu", server.devices.require_gpu,
                           "Fail rather than draw on the CPU")};
}

std::string VariableOf(std::string flag) {
  std::ranges::transform(flag, flag.begin(),
                         [](char c) { return c == '-' ? '_' : std::toupper(c); });
  return "FARLIGHT_" + flag;
}

// Lines of KEY = VALUE, for the command that is run. A variable comes before the file.
class ServerConfig : public CLI::ConfigTOML {
 public:
  explicit ServerConfig(const CLI::App& app) : app_(app) {}

  std::vector<CLI::ConfigItem> from_config(std::istream& input) const override {
    std::istringstream text(
        std::string(WithoutBom(std::string(std::istreambuf_iterator<char>(input), {}))));
    std::vector<CLI::ConfigItem> lines = CLI::ConfigTOML::from_config(text);
    for (CLI::ConfigItem& item : lines) {
      item.name = Lowercase(item.name);
      std::ranges::replace(item.name, '_', '-');
      const std::vector<CLI::App*> chosen = app_.get_subcommands();
      if (chosen.empty()) continue;
      const CLI::App* owner =
          app_.get_option_no_throw("--" + item.name) != nullptr ? &app_ : chosen[0];
      if (!item.parents.empty() || owner->get_option_no_throw("--" + item.name) == nullptr)
        Reject("--config: {} is no flag of '{}'", Quoted(item.fullname()), chosen[0]->get_name());
      if (owner != &app_) item.parents = {owner->get_name()};
    }
    std::erase_if(lines, [](const CLI::ConfigItem& item) {
      return std::getenv(VariableOf(item.name).c_str()) != nullptr;
    });
    return lines;
  }

 private:
  const CLI::App& app_;
};

void TakeVariables(CLI::App& command) {
  for (CLI::Option* option : command.get_options()) {
    const std::vector<std::string>& names = option->get_lnames();
    if (!names.empty() && names[0] != "help" && names[0] != "version")
      option->envname(VariableOf(names[0]));
  }
}

}  // namespace

void AddConfigFlag(CLI::App& app) {
  const char* file = std::getenv("FARLIGHT_CONFIG");
  app.set_config("--config", file != nullptr ? file : "", "File of flags, as lines of KEY = VALUE",
                 file != nullptr)
      ->type_name("FILE");
  app.config_formatter(std::make_shared<ServerConfig>(app));
  TakeVariables(app);
}

void AddServeFlags(CLI::App& command, ServeOptions& options) {
  ServerOptions& server = options.server;
  const auto add_list = [&](const char* name, std::vector<std::string>& list, const char* type,
                            const char* help) {
    command.add_option(name, list, help)->type_name(type)->delimiter(',')->allow_extra_args(false);
  };
  command.add_option("--grpc", server.grpc_address, "Port 0 takes a free one")
      ->type_name("HOST:PORT")
      ->capture_default_str()
      ->check(Address(false));
  command
      .add_option("--http", server.http_address,
                  "For the viewer, Drake and health checks; or 'off'")
      ->type_name("HOST:PORT")
      ->capture_default_str()
      ->transform(Address(true));
  add_list("--preset", options.presets, "NAME=SCENE",
           "The setting for Drake's requests to /render/NAME");
  add_list("--token", server.tokens, "LIST", "Clients need one of these; each sees only its own");
  command.add_option("--token-file", options.token_file, "The same, with one on each line")
      ->type_name("FILE");
  CLI::Option* certificate =
      command.add_option("--tls-cert", server.tls.certificate, "PEM; both ports then use TLS")
          ->type_name("FILE");
  certificate->needs(command.add_option("--tls-key", server.tls.key, "PEM")
                         ->type_name("FILE")
                         ->needs(certificate));
  add_list("--allow-host", server.allowed_hosts, "LIST",
           "Names that HTTP answers to, besides localhost and addresses");
  add_list("--allow-origin", server.allowed_origins, "LIST",
           "Other sites whose pages may use HTTP");
  command.add_option("--node", server.node, "Its name behind a load balancer")
      ->type_name("NAME")
      ->check([](const std::string& name) {
        const auto plain = [](unsigned char c) {
          return std::isalnum(c) != 0 || c == '-' || c == '.' || c == '_';
        };
        return std::ranges::all_of(name, plain) ? "" : "expected letters, digits and -._";
      });
  command.add_option("--public-url", server.public_url, "Where browsers reach its viewer")
      ->type_name("URL")
      ->transform([](const std::string& url) { return url.ends_with('/') ? url : url + '/'; });
  AddServerOptions(command, server);
  command.add_option("--max-sessions", server.max_sessions, "For each token")
      ->group("Limits")
      ->capture_default_str()
      ->check(CLI::Range(1, 1'000'000));
  command.add_option("--lease", server.lease_s, "Seconds until an unused session ends")
      ->group("Limits")
      ->capture_default_str()
      ->check(CLI::Range(0.001, 86400.0));
  command.add_flag("--exit-with-stdin", options.exit_with_stdin,
                   "Stop when the pipe on standard input closes");
  // Only if it is run, as commands share what their flags set.
  command.preparse_callback([&command](size_t /*arguments*/) { TakeVariables(command); });
}

void AddServiceFlags(CLI::App& command, ServiceOptions& service) {
  const auto [device, require_gpu] = AddServerOptions(command, service.own);
  CLI::Option* server =
      command.add_option("--server", service.address, "Use this server, not one in this process")
          ->type_name("HOST:PORT")
          ->check(Address(false))
          ->excludes(device, require_gpu);
  command.add_option("--token", service.connect.token, "For that server; default: $FARLIGHT_TOKEN")
      ->needs(server);
  command.add_flag("--tls", service.connect.tls, "It uses TLS")->needs(server);
  command
      .add_option("--tls-ca", service.connect.tls_ca, "The same, trusting these PEM certificates")
      ->type_name("FILE")
      ->needs(server);
  command.add_option("--reconnect", service.connect.reconnect_s, "Seconds to wait if it goes away")
      ->capture_default_str()
      ->check(CLI::Range(0.0, 86400.0))
      ->needs(server);
}

}  // namespace farlight::cli
