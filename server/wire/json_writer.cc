#include "server/wire/json_writer.h"

#include "renderer/core/error.h"
#include "renderer/core/json.h"

namespace farlight::wire {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

// `index` counts only if the field is repeated.
Json FromValue(const Message& message, const FieldDescriptor* field, int index) {
  const Reflection& reflection = *message.GetReflection();
  const auto get = [&](auto single, auto repeated) {
    return field->is_repeated() ? (reflection.*repeated)(message, field, index)
                                : (reflection.*single)(message, field);
  };
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return ToJson(field->is_repeated() ? reflection.GetRepeatedMessage(message, field, index)
                                         : reflection.GetMessage(message, field));
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return get(&Reflection::GetDouble, &Reflection::GetRepeatedDouble);
    case FieldDescriptor::CPPTYPE_FLOAT:
      return get(&Reflection::GetFloat, &Reflection::GetRepeatedFloat);
    case FieldDescriptor::CPPTYPE_INT32:
      return get(&Reflection::GetInt32, &Reflection::GetRepeatedInt32);
    case FieldDescriptor::CPPTYPE_UINT32:
      return get(&Reflection::GetUInt32, &Reflection::GetRepeatedUInt32);
    case FieldDescriptor::CPPTYPE_UINT64:
      return get(&Reflection::GetUInt64, &Reflection::GetRepeatedUInt64);
    case FieldDescriptor::CPPTYPE_BOOL:
      return get(&Reflection::GetBool, &Reflection::GetRepeatedBool);
    case FieldDescriptor::CPPTYPE_STRING:
      return get(&Reflection::GetString, &Reflection::GetRepeatedString);
    case FieldDescriptor::CPPTYPE_ENUM:
      return get(&Reflection::GetEnum, &Reflection::GetRepeatedEnum)->name();
    default:
      Fail(ErrorCode::kInternal, "{} has a type that has no JSON form", field->full_name());
  }
}

}  // namespace

Json ToJson(const Message& message) {
  const Reflection& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  Json object = Json::object();
  for (const FieldDescriptor* field : fields) {
    Json& value = object[field->name()];
    if (!field->is_repeated()) value = FromValue(message, field, 0);
    for (int i = 0; field->is_repeated() && i < reflection.FieldSize(message, field); ++i) {
      Json item = FromValue(message, field, i);
      if (field->is_map()) {
        value[item.value("key", "")] =
            item.contains("value") ? std::move(item["value"]) : Json::object();
      } else {
        value.push_back(std::move(item));
      }
    }
  }
  return object;
}

std::string WriteJson(const Message& message, int indent) {
  return ToJson(message).dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace farlight::wire
