#pragma once

#include <google/protobuf/message.h>

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace farlight::wire {

/// JSON that ReadJson turns back into the same message, to the last bit. With no `indent`, it is
/// one line.
std::string WriteJson(const google::protobuf::Message& message, int indent = -1);

nlohmann::json ToJson(const google::protobuf::Message& message);

}  // namespace farlight::wire
