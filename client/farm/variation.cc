#include "client/farm/variation.h"

#include <cmath>
#include <numbers>
#include <set>

#include "renderer/core/digest.h"
#include "renderer/core/error.h"
#include "renderer/core/text.h"

namespace farlight::farm {
namespace {

constexpr uint64_t kMostCombinations = 1'000'000;

// The key of an object that stands for a value, or else nothing.
std::string_view RuleOf(const Json& value) {
  for (const std::string_view rule : {"sweep", "choice", "uniform", "normal"}) {
    if (value.is_object() && value.size() == 1 && value.begin().key() == rule) return rule;
  }
  return {};
}

// Things go by their names, so that a new one leaves the others' values as they are.
template <typename Value, typename Visit>
void ForEachMember(Value& value, const std::string& place, const Visit& visit) {
  if (!value.is_structured()) return;
  for (auto& item : value.items()) {
    const auto name = item.value().find("name");
    const bool named = value.is_array() && name != item.value().end() && name->is_string();
    visit(item.value(),
          value.is_array()
              ? fmt::format("{}[{}]", place,
                            named ? Quoted(name->template get<std::string>()) : item.key())
              : place + "." + Printable(item.key(), 200));
  }
}

bool AreAlikeNumbers(const Json& a, const Json& b) {
  return (a.is_number() && b.is_number()) ||
         (a.is_array() && b.is_array() &&
          std::ranges::equal(
              a, b, [](const Json& x, const Json& y) { return x.is_number() && y.is_number(); }));
}

// What Check finds in a pattern.
struct Survey {
  std::set<std::string> fields;
  uint64_t combinations = 1;
};

// A pose or a list of numbers replaces the whole of the one before, and so is one field.
void Check(const Json& value, const std::string& place, bool whole, bool in_rule, Survey& survey) {
  const std::string_view rule = RuleOf(value);
  if (rule.empty()) {
    if (!whole) survey.fields.insert(place);
    if (place.starts_with("vary.change.cameras") &&
        (place.ends_with("].width") || place.ends_with("].height")))
      Reject("{}: a camera's size cannot vary; give each size a camera", place);
    const bool things =
        place.ends_with(".objects") || place.ends_with(".lights") || place.ends_with(".cameras");
    whole |= (value.is_array() && !things) || place.ends_with("].pose") ||
             place.starts_with("vary.poses.");
    return ForEachMember(value, place, [&](const Json& member, const std::string& inner) {
      Check(member, inner, whole, in_rule, survey);
    });
  }
  const Json& given = value.front();
  if (rule == "uniform" || rule == "normal") {
    if (!given.is_array() || given.size() != 2 || !AreAlikeNumbers(given[0], given[1]))
      Reject("{}: '{}' takes two numbers, or two lists of as many numbers", place, rule);
    if (!whole) survey.fields.insert(place);
    return;
  }
  if (!given.is_array() || given.empty()) Reject("{}: '{}' takes a list of values", place, rule);
  if (rule == "sweep" && in_rule)
    Reject("{}: a sweep cannot lie inside a sweep or a choice", place);
  if (rule == "sweep" && (survey.combinations *= given.size()) > kMostCombinations)
    Reject("{}: the sweeps have over {} combinations", place, kMostCombinations);
  Survey first;
  Check(given[0], place, whole, true, first);
  for (const Json& alternative : given) {
    Survey each;
    Check(alternative, place, whole, true, each);
    if (each.fields != first.fields)
      Reject("{}: each value of a {} must set the same fields of the same things", place, rule);
  }
  survey.fields.merge(first.fields);
}

// Above 0 and below 1.
double Uniform(uint64_t key, uint64_t draw) {
  return (static_cast<double>(Hash(key, draw) >> 12) + 0.5) * 0x1p-52;
}

Json Draw(std::string_view rule, const Json& a, const Json& b, uint64_t key) {
  if (a.is_array()) {
    Json list = Json::array();
    for (size_t i = 0; i < a.size(); ++i) list.push_back(Draw(rule, a[i], b[i], Hash(key, i)));
    return list;
  }
  if (rule == "uniform") return std::lerp(a.get<double>(), b.get<double>(), Uniform(key, 0));
  // Box and Muller 1958.
  return a.get<double>() + b.get<double>() * std::sqrt(-2 * std::log(Uniform(key, 0))) *
                               std::cos(2 * std::numbers::pi * Uniform(key, 1));
}

void Expand(Json& value, const std::string& place, uint64_t seed, uint64_t& combination) {
  const std::string_view rule = RuleOf(value);
  if (rule.empty()) {
    return ForEachMember(value, place, [&](Json& member, const std::string& inner) {
      Expand(member, inner, seed, combination);
    });
  }
  const Json given = std::move(value.front());
  const uint64_t key = HashBytes(place.data(), place.size(), seed);
  if (rule == "uniform" || rule == "normal") {
    value = Draw(rule, given[0], given[1], key);
    return;
  }
  value = given[(rule == "sweep" ? std::exchange(combination, combination / given.size()) : key) %
                given.size()];
  Expand(value, place + "/", seed, combination);
}

}  // namespace

Variation::Variation(Json pattern, uint32_t seed) : pattern_(std::move(pattern)), seed_(seed) {
  for (const auto& item : pattern_.items()) {
    if (item.key() != "change" && item.key() != "poses")
      Reject("vary: unknown key {}{}", Quoted(item.key()),
             Suggestion(item.key(), {"change", "poses"}));
  }
  Survey survey;
  Check(pattern_, "vary", false, false, survey);
  combinations_ = survey.combinations;
}

std::string Variation::digest() const { return DigestOf(Json{pattern_, seed_}.dump()); }

Json Variation::Of(uint64_t moment, uint64_t combination) const {
  Json edit = pattern_;
  Expand(edit, "vary", Hash(seed_, moment), combination);
  return edit;
}

}  // namespace farlight::farm
