#include "harness/schedules/halide_source.h"

#include <algorithm>
#include <cctype>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/text.h"
#include "harness/schedules/directives.h"
#include "harness/schedules/wrappers.h"

namespace pixbench::schedules {
namespace {

/// The suffix keeps a stage apart from keywords, and from a loop of the same name.
std::string func_text(const std::string& stage) { return stage + "_"; }

std::string enumerator_text(const Directive& directive) {
  std::string name;
  for (std::string word :
       split_at(directive.option == "guard" ? "guard_with_if" : directive.option, '_')) {
    word.front() = static_cast<char>(std::toupper(word.front()));
    name += word;
  }
  if (directive.method == "split") return "TailStrategy::" + name;
  return (directive.method == "store_in" ? "MemoryType::" : "LoopAlignStrategy::") + name;
}

std::string loop_text(const LoopName& loop, const Stage& owner, std::size_t definition) {
  if (loop.domain_index)
    return fmt::format("{}.rvars({})[{}]", func_text(owner.name), definition - 1,
                       *loop.domain_index);
  // Halide numbers the unnamed Vars, so deleting one from the generator would rename the others.
  const bool is_unnamed = loop.name.size() > 1 && loop.name.starts_with('v') &&
                          loop.name.find_first_not_of("0123456789", 1) == std::string::npos;
  for (std::size_t axis = 0; is_unnamed && axis < owner.axes.size(); ++axis) {
    if (owner.axes[axis].name == loop.name)
      return fmt::format("{}.args()[{}]", func_text(owner.name), axis);
  }
  return fmt::format("{}(\"{}\")", loop.is_reduction ? "RVar" : "Var", loop.name);
}

std::string call_text(const Directive& directive, const DirectiveChain& chain,
                      const Outline& outline) {
  const Stage& owner = outline[directive.site_stage.value_or(chain.stage)];
  Names arguments;
  if (directive.site_stage) arguments.push_back(func_text(owner.name));
  if (directive.fetched_stage) {
    const Stage& fetched = outline[*directive.fetched_stage];
    arguments.push_back(func_text(fetched.name) +
                        (fetched.is_input ? ".value().as<Internal::Call>()->param" : ""));
  }
  for (const LoopName& loop : directive.loops)
    arguments.push_back(loop_text(
        loop, owner, directive.site_stage ? directive.site_definition : chain.definition));
  for (const int number : directive.numbers) arguments.push_back(std::to_string(number));
  if (!directive.option.empty()) arguments.push_back(enumerator_text(directive));
  const std::string list = fmt::format("{}", fmt::join(arguments, ", "));
  const bool takes_list = directive.method.ends_with("_partition");
  return fmt::format(".{}({})", directive.method, takes_list ? "{" + list + "}" : list);
}

std::string wrapper_text(const Wrapper& wrapper) {
  Names consumers(wrapper.in.size());
  std::transform(wrapper.in.begin(), wrapper.in.end(), consumers.begin(), func_text);
  const std::string list = fmt::format("{}", fmt::join(consumers, ", "));
  return fmt::format("  Func {} = {}.{}({});\n", func_text(wrapper.name), func_text(wrapper.of),
                     wrapper.clone ? "clone_in" : "in",
                     consumers.size() > 1 ? "{" + list + "}" : list);
}

}  // namespace

std::string halide_source(const Schedule& schedule, const Outline& unwrapped) {
  const Outline outline = with_wrappers(unwrapped, schedule.wrappers);
  std::set<std::string> used;
  std::string wrappers;
  for (const Wrapper& wrapper : schedule.wrappers) {
    used.insert(wrapper.of);
    used.insert(wrapper.in.begin(), wrapper.in.end());
    wrappers += wrapper_text(wrapper);
  }
  std::string calls;
  for (const DirectiveChain& chain : directives_of(schedule, outline)) {
    if (chain.directives.empty()) continue;
    used.insert(outline[chain.stage].name);
    calls += "\n  " + func_text(outline[chain.stage].name);
    if (chain.definition > 0) calls += fmt::format(".update({})", chain.definition - 1);
    for (const Directive& directive : chain.directives) {
      for (const auto& stage : {directive.site_stage, directive.fetched_stage}) {
        if (stage) used.insert(outline[*stage].name);
      }
      calls += "\n      " + call_text(directive, chain, outline);
    }
    calls += ";\n";
  }
  std::string text =
      "#include <Halide.h>\n\ninline void apply_schedule(Halide::Pipeline pipeline) {\n  using "
      "namespace Halide;\n";
  for (const Stage& stage : outline) {
    if (stage.func_index >= 0 && used.contains(stage.name))
      text += fmt::format("  Func {} = pipeline.get_func({});\n", func_text(stage.name),
                          stage.func_index);
  }
  return text + wrappers + calls + "}\n";
}

}  // namespace pixbench::schedules
