// The program's commands. main.cc parses their options. Each throws Error if it fails.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "client/cpp/client.h"
#include "server/server.h"

namespace farlight::cli {

struct ServeOptions {
  ServerOptions server{.grpc_address = "127.0.0.1:50051", .http_address = "127.0.0.1:8000"};
  bool exit_with_stdin = false;
  std::filesystem::path token_file;
  std::vector<std::string> presets;  ///< Each is NAME=SCENE.
  std::filesystem::path scene;       ///< For `view`.
};

/// Serves until SIGINT or SIGTERM. @pre The process has one thread.
void Serve(ServeOptions options);

/// Where a command draws: on the server at an address, or else on one in this process.
struct ServiceOptions {
  std::string address;  ///< For `render`, there may be several, with commas between.
  client::ConnectOptions connect;
  ServerOptions own;
};

/// What `render` and `bench` share. An empty string is an option that was not given.
struct JobOptions {
  std::filesystem::path scene;
  std::filesystem::path steps;
  std::vector<std::string> outputs;
  std::vector<std::string> cameras;
  std::string size;
  std::string engine;
  std::string quality;
  std::optional<uint32_t> samples;
  bool denoise = false;
  ServiceOptions service;
};

struct RenderOptions {
  JobOptions job;
  std::filesystem::path out;
  std::string shard = "0/1";
  std::optional<size_t> step;
};

void Render(const RenderOptions& options);

/// Checks that a job is complete, and writes its annotations and previews.
void Collect(const std::filesystem::path& out);

void WriteDemo(const std::filesystem::path& folder);

struct BenchOptions {
  JobOptions job;
  size_t frames = 100;
};

void Bench(const BenchOptions& options);

struct InspectOptions {
  std::filesystem::path file;
  bool json = false;
  ServiceOptions service;
};

void Inspect(const InspectOptions& options);

void ListDevices();

/// Tests each device in turn, and throws if any is not fit for use.
void SelfTest(const ServiceOptions& options);

}  // namespace farlight::cli
