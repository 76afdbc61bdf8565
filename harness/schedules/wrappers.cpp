#include "harness/schedules/wrappers.h"

#include <algorithm>

#include <fmt/format.h>

#include "harness/schedules/nest.h"

namespace pixbench::schedules {
namespace {

Stage stage_for(const Wrapper& wrapper, Stage stage) {
  stage.name = wrapper.name;
  stage.func_index = -1;
  stage.is_input = false;
  if (wrapper.clone) return stage;
  Definition copy{.operations = 1, .calls = {{wrapper.of, 1}}};
  for (const Axis& axis : stage.axes) copy.loops.push_back(axis.name);
  stage.definitions = {copy};
  stage.is_copy = true;
  return stage;
}

/// Returns false if the consumer does not read the wrapped stage.
bool redirect_calls(Stage& consumer, const Wrapper& wrapper) {
  bool reads = false;
  for (Definition& definition : consumer.definitions) {
    auto call = definition.calls.extract(wrapper.of);
    if (call.empty()) continue;
    reads = true;
    call.key() = wrapper.name;
    definition.calls.insert(std::move(call));
  }
  return reads;
}

void add_wrapper(Outline& outline, const Wrapper& wrapper, const std::vector<Wrapper>& all) {
  require_identifier("wrapper", wrapper.name);
  const std::size_t wrapped = index_of(outline, wrapper.of);
  if (outline[wrapped].is_output) throw InputError("an output cannot be wrapped");
  for (const std::string& name : wrapper.in) {
    if (!redirect_calls(outline[index_of(outline, name)], wrapper))
      throw InputError(fmt::format("{} does not read {}", name, wrapper.of));
  }
  for (Stage& stage : outline) {
    const auto is_sibling = [&](const Wrapper& other) {
      return other.name == stage.name && other.of == wrapper.of;
    };
    if (wrapper.in.empty() && std::none_of(all.begin(), all.end(), is_sibling))
      redirect_calls(stage, wrapper);
  }
  outline.insert(outline.begin() + static_cast<std::ptrdiff_t>(wrapped) + 1,
                 stage_for(wrapper, outline[wrapped]));
}

}  // namespace

std::size_t index_of(const Outline& outline, const std::string& stage) {
  Names names;
  for (const Stage& each : outline) {
    if (each.name == stage) return names.size();
    names.push_back(each.name);
  }
  throw not_one_of("stage", stage, names);
}

Outline with_wrappers(Outline outline, const std::vector<Wrapper>& wrappers) {
  Names seen;
  for (const Wrapper& wrapper : wrappers) {
    try {
      const auto same = std::find_if(outline.begin(), outline.end(), [&](const Stage& stage) {
        return stage.name == wrapper.name;
      });
      if (contains(seen, wrapper.name) || (same != outline.end() && same->func_index >= 0))
        throw InputError("another stage has that name");
      if (same == outline.end()) add_wrapper(outline, wrapper, wrappers);
      seen.push_back(wrapper.name);
    } catch (const InputError& error) {
      throw InputError(fmt::format("wrapper {:.200}: {}", wrapper.name, error.what()));
    }
  }
  return outline;
}

}  // namespace pixbench::schedules
