#pragma once

#include <grpcpp/impl/service_type.h>

#include <memory>

#include "server/service/backend.h"

namespace farlight {

std::unique_ptr<grpc::Service> MakeGrpcService(const Gate& gate);

}  // namespace farlight
