#include "client/farm/shard.h"

#include <cstdlib>

#include "renderer/core/error.h"
#include "renderer/core/text.h"

namespace farlight::farm {
namespace {

std::optional<uint32_t> Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? ParseWhole(value) : std::nullopt;
}

}  // namespace

Shard ReadShard(std::string_view text) {
  const size_t slash = std::min(text.find('/'), text.size());
  std::optional<uint32_t> index = ParseWhole(text.substr(0, slash));
  std::optional<uint32_t> count = ParseWhole(text.substr(std::min(slash + 1, text.size())));
  std::string found = Quoted(text);
  if (Lowercase(text.substr(0, slash)) == "auto") {
    index = Variable("SLURM_ARRAY_TASK_ID");
    if (!index) index = Variable("JOB_COMPLETION_INDEX");
    if (!index) Reject("auto needs SLURM_ARRAY_TASK_ID or JOB_COMPLETION_INDEX to be set");
    found += fmt::format(" in task {}", *index);
    if (slash == text.size()) {
      const uint32_t first = Variable("SLURM_ARRAY_TASK_MIN").value_or(0);
      count = Variable("SLURM_ARRAY_TASK_COUNT");
      if (!count || Variable("SLURM_ARRAY_TASK_MAX") != first + *count - 1)
        Reject("only a Slurm array with no gaps tells how many shards there are; give auto/N");
      index = *index - first;
    }
  }
  if (!index || !count || *index >= *count)
    Reject("expected I/N with I from 0 to N-1, but found {}", found);
  return {*index, *count};
}

}  // namespace farlight::farm
