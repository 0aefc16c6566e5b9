#include "server/wire/json_reader.h"

#include <cmath>
#include <limits>

#include "renderer/core/error.h"
#include "renderer/core/json.h"
#include "renderer/core/text.h"
#include "server/wire/pose.h"

namespace farlight::wire {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// The way from the root to a value, spelt out only if something is wrong with it.
struct Place {
  const Place* outer = nullptr;
  std::string_view key;
  size_t index = 0;  // If there is no key.

  std::string Text() const {
    if (outer == nullptr) return "";
    const std::string before = outer->Text();
    if (key.data() == nullptr) return fmt::format("{}[{}]", before, index);
    return before + (before.empty() ? "" : ".") + Printable(key, 200);
  }

  [[noreturn]] void Fault(const std::string& cause) const {
    Reject("{}{}{}", Text(), outer == nullptr ? "" : ": ", cause);
  }

  void Expect(bool holds, std::string_view wanted, const Json& value) const {
    if (holds) return;
    const std::string found = value.is_array()    ? "a list"
                              : value.is_object() ? "an object"
                                                  : value.dump();
    Fault(fmt::format("expected {}, but found {}", wanted, Printable(found, 80)));
  }
};

// The lengths that the rows of a list may have, for those that may be written in rows.
std::pair<size_t, size_t> RowLengths(const FieldDescriptor& field) {
  const std::string& name = field.name();
  if (name == "matrix") return {4, 4};
  if (field.containing_type() != v1::Mesh::descriptor() &&
      field.containing_type() != v1::Vertices::descriptor())
    return {0, 0};
  if (name == "uvs") return {2, 2};
  return {3, name == "colors" ? 4 : 3};
}

const google::protobuf::EnumValueDescriptor* ReadEnum(const Json& value,
                                                      const FieldDescriptor& field,
                                                      const Place& place) {
  place.Expect(value.is_string(), "a string", value);
  const auto& word = value.get_ref<const std::string&>();
  if (const auto* found = field.enum_type()->FindValueByName(Lowercase(word))) return found;
  std::vector<std::string> known(field.enum_type()->value_count());
  for (size_t i = 0; i < known.size(); ++i)
    known[i] = field.enum_type()->value(static_cast<int>(i))->name();
  place.Fault(fmt::format("unknown value {}{}", Quoted(word), Suggestion(word, known)));
}

void ReadMessage(const Json& value, Message& message, const Place& place);

// Sets a field, or adds to it if it is repeated.
void ReadValue(const Json& value, Message& message, const FieldDescriptor* field,
               const Place& place) {
  using google::protobuf::Reflection;
  const Reflection& reflection = *message.GetReflection();
  const auto store = [&](auto set, auto add, auto item) {
    (reflection.*(field->is_repeated() ? add : set))(&message, field, std::move(item));
  };
  const double number = value.is_number() ? value.get<double>() : std::nan("");
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return ReadMessage(value,
                         field->is_repeated() ? *reflection.AddMessage(&message, field)
                                              : *reflection.MutableMessage(&message, field),
                         place);
    case FieldDescriptor::CPPTYPE_DOUBLE:
      place.Expect(value.is_number(), "a number", value);
      return store(&Reflection::SetDouble, &Reflection::AddDouble, number);
    case FieldDescriptor::CPPTYPE_FLOAT:
      place.Expect(std::abs(number) <= std::numeric_limits<float>::max(),
                   "a number that fits a float", value);
      return store(&Reflection::SetFloat, &Reflection::AddFloat, static_cast<float>(number));
    case FieldDescriptor::CPPTYPE_UINT32:
      place.Expect(number >= 0 && number <= UINT32_MAX && number == std::floor(number),
                   "a whole number from 0 to 4294967295", value);
      return store(&Reflection::SetUInt32, &Reflection::AddUInt32, static_cast<uint32_t>(number));
    case FieldDescriptor::CPPTYPE_UINT64:
      place.Expect(value.is_number_unsigned(), "a whole number", value);
      return store(&Reflection::SetUInt64, &Reflection::AddUInt64, value.get<uint64_t>());
    case FieldDescriptor::CPPTYPE_BOOL:
      place.Expect(value.is_boolean(), "true or false", value);
      return store(&Reflection::SetBool, &Reflection::AddBool, value.get<bool>());
    case FieldDescriptor::CPPTYPE_STRING:
      if (field->type() == FieldDescriptor::TYPE_BYTES) {  // JSON that is read later.
        place.Expect(value.is_object(), "an object", value);
        return store(&Reflection::SetString, &Reflection::AddString, value.dump());
      }
      place.Expect(value.is_string(), "a string", value);
      return store(&Reflection::SetString, &Reflection::AddString, value.get<std::string>());
    case FieldDescriptor::CPPTYPE_ENUM:
      return store(&Reflection::SetEnum, &Reflection::AddEnum, ReadEnum(value, *field, place));
    default:
      Fail(ErrorCode::kInternal, "{} has a type that has no JSON form", field->full_name());
  }
}

void ReadList(const Json& list, Message& message, const FieldDescriptor* field,
              const Place& place) {
  place.Expect(list.is_array(), "a list", list);
  const bool numbers = field->is_packable();
  if (numbers && list.empty()) place.Fault("the list is empty");
  const auto [shortest, longest] = RowLengths(*field);
  const bool rows = numbers && longest > 0 && list[0].is_array();
  for (size_t i = 0; i < list.size(); ++i) {
    const Place item{&place, {}, i};
    if (!rows) {
      ReadValue(list[i], message, field, item);
      continue;
    }
    const size_t length = std::clamp(list[0].size(), shortest, longest);
    item.Expect(list[i].is_array(), "a list", list[i]);
    if (list[i].size() != length)
      item.Fault(fmt::format("expected {} numbers, but found {}", length, list[i].size()));
    for (size_t k = 0; k < length; ++k) ReadValue(list[i][k], message, field, {&item, {}, k});
  }
}

void ReadMap(const Json& map, Message& message, const FieldDescriptor* field, const Place& place) {
  place.Expect(map.is_object(), "an object", map);
  for (const auto& [key, value] : map.items()) {
    Message& entry = *message.GetReflection()->AddMessage(&message, field);
    entry.GetReflection()->SetString(&entry, field->message_type()->map_key(), key);
    ReadValue(value, entry, field->message_type()->map_value(), {&place, key});
  }
}

void ReadMessage(const Json& value, Message& message, const Place& place) {
  place.Expect(value.is_object(), "an object", value);
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  for (const auto& [key, member] : value.items()) {
    if (key == "$schema" && place.outer == nullptr) continue;  // For editors.
    const FieldDescriptor* field = type.FindFieldByName(key);
    if (field == nullptr) {
      std::vector<std::string> known(type.field_count());
      for (size_t i = 0; i < known.size(); ++i) known[i] = type.field(static_cast<int>(i))->name();
      place.Fault(fmt::format("unknown key {}{}", Quoted(key), Suggestion(key, known)));
    }
    if (const auto* choice = field->real_containing_oneof()) {
      if (const auto* other = message.GetReflection()->GetOneofFieldDescriptor(message, choice)) {
        place.Fault(fmt::format("give '{}' or '{}', not both", other->name(), key));
      }
    }
    (field->is_map()        ? ReadMap
     : field->is_repeated() ? ReadList
                            : ReadValue)(member, message, field, {&place, key});
  }
}

}  // namespace

void ReadJson(std::string_view text, Message& message) {
  ReadMessage(ParseJson(text), message, {});
}

std::vector<NumberedStep> ReadSteps(std::string_view text) {
  std::vector<NumberedStep> steps;
  text = WithoutBom(text);  // Its line may be blank.
  for (size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
    const size_t start = line.find_first_not_of(" \t");
    if (start == std::string_view::npos || line.substr(start).starts_with("//")) continue;
    if (line[start] == '[' || line.substr(start) == "{") {
      Reject("line {}: expected a whole step on each line, with no list around them", number);
    }
    const Json json = ParseJson(line, number);
    v1::StepLine& step = steps.emplace_back(NumberedStep{number, {}}).step;
    At(fmt::format("line {}", number), [&] {
      ReadMessage(json, step, {});
      ReadPoses(step.poses());
    });
  }
  return steps;
}

}  // namespace farlight::wire
