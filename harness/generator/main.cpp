// Takes the place of Halide's GenGen, so that any generator can be given a schedule as data.

#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <optional>

#include "harness/base/exit_status.h"
#include "harness/base/files.h"
#include "harness/generator/own_schedule.h"
#include "harness/generator/reference.h"
#include "harness/schedules/generator_arguments.h"

namespace pixbench::generator {
namespace {

namespace ir = Halide::Internal;

struct Options {
  std::optional<std::string> schedule, outline, own_schedule, reference, the_case, memory_bytes;
};

/// Wraps a generator and replaces its schedule.
class Rescheduled : public ir::AbstractGenerator {
 public:
  Rescheduled(ir::AbstractGeneratorPtr inner, Options options)
      : inner_(std::move(inner)), options_(std::move(options)) {}

  Halide::Pipeline build_pipeline() override {
    Halide::Pipeline pipeline = inner_->build_pipeline();
    const SavedSchedules saved = save_schedules(pipeline);
    unschedule(pipeline);
    try {
      if (options_.outline) write_outline(pipeline, saved);
      if (options_.reference) write_file(*options_.reference, make_reference(inputs(), pipeline));
      if (!options_.schedule.value_or("").empty()) apply_file(*options_.schedule, pipeline);
    } catch (const InputError& error) {
      std::fprintf(stderr, "pixbench: %s\n", error.what());
      std::exit(exit_status::bad_input);
    }
    return pipeline;
  }

  std::string name() override { return inner_->name(); }
  [[nodiscard]] Halide::GeneratorContext context() const override {
    // The reference only pretends to have an autoscheduler.
    return options_.reference ? Halide::GeneratorContext(inner_->context().target())
                              : inner_->context();
  }
  std::vector<ArgInfo> arginfos() override { return inner_->arginfos(); }
  void set_generatorparam_value(const std::string& name, const std::string& value) override {
    inner_->set_generatorparam_value(name, value);
  }
  void set_generatorparam_value(const std::string& name, const Halide::LoopLevel& level) override {
    inner_->set_generatorparam_value(name, level);
  }
  std::vector<Halide::Parameter> input_parameter(const std::string& name) override {
    return inner_->input_parameter(name);
  }
  std::vector<Halide::Func> output_func(const std::string& name) override {
    return inner_->output_func(name);
  }
  void bind_input(const std::string& name, const std::vector<Halide::Parameter>& to) override {
    inner_->bind_input(name, to);
  }
  void bind_input(const std::string& name, const std::vector<Halide::Func>& to) override {
    inner_->bind_input(name, to);
  }
  void bind_input(const std::string& name, const std::vector<Halide::Expr>& to) override {
    inner_->bind_input(name, to);
  }
  bool emit_cpp_stub(const std::string& path) override { return inner_->emit_cpp_stub(path); }
  bool emit_hlpipe(const std::string& path) override { return inner_->emit_hlpipe(path); }
  [[nodiscard]] bool allow_out_of_order_inputs_and_outputs() const override {
    return inner_->allow_out_of_order_inputs_and_outputs();
  }

 private:
  static void apply_file(const std::string& file, const Halide::Pipeline& pipeline) {
    const schedules::Schedule schedule = schedules::read_schedule(file);
    try {
      apply(schedule, pipeline);
    } catch (const InputError& error) {
      throw InputError(file + ": " + error.what());
    }
  }

  Parameters inputs() {
    Parameters all;
    for (const ArgInfo& argument : arginfos()) {
      if (argument.dir != ir::ArgInfoDirection::Input) continue;
      for (const Halide::Parameter& input : input_parameter(argument.name)) all.push_back(input);
    }
    return all;
  }

  [[noreturn]] void write_outline(const Halide::Pipeline& pipeline, const SavedSchedules& saved) {
    const CaseSizes sizes = sizes_of(parse_json(options_.the_case.value()), inputs(), pipeline);
    schedules::Outline outline = outline_of(pipeline);
    measure(pipeline, sizes, outline);
    write_file(*options_.outline, outline_text(outline));
    if (options_.own_schedule)
      write_file(*options_.own_schedule, json_text(own_schedule(saved, pipeline, outline, sizes)));
    std::exit(exit_status::fine);
  }

  ir::AbstractGeneratorPtr inner_;
  Options options_;
};

/// An exception from an autoscheduler would end the process before its message was printed.
class Reporter : public Halide::CompileTimeErrorReporter {
 public:
  void warning(const char* message) override { std::fputs(message, stderr); }
  [[noreturn]] void error(const char* message) override {
    std::fputs(message, stderr);
    // `tune` keeps only the log tail, so repeat the first line, which states the cause.
    if (std::count(message, message + std::strlen(message), '\n') > 8)
      std::fprintf(stderr, "%.*s\n", static_cast<int>(std::strcspn(message, "\n")), message);
    std::_Exit(exit_status::failed);
  }
};

class Provider : public ir::GeneratorFactoryProvider {
 public:
  explicit Provider(Options options) : options_(std::move(options)) {}

  [[nodiscard]] std::vector<std::string> enumerate() const override {
    return ir::get_registered_generators().enumerate();
  }

  [[nodiscard]] ir::AbstractGeneratorPtr create(
      const std::string& name, const Halide::GeneratorContext& context) const override {
    // A generator that expects an autoscheduler leaves out its own schedule, so that no fault in it
    // can reach the reference. Some also set their estimates only then.
    ir::AbstractGeneratorPtr generator = ir::get_registered_generators().create(
        name,
        options_.reference ? Halide::GeneratorContext(context.target(), {"pixbench"}) : context);
    if (!generator || (!options_.schedule && !options_.outline && !options_.reference))
      return generator;
    return std::make_unique<Rescheduled>(std::move(generator), options_);
  }

 private:
  Options options_;
};

}  // namespace
}  // namespace pixbench::generator

int main(int argc, char** argv) {
  namespace flag = pixbench::schedules::generator_flag;
  pixbench::generator::Options options;
  std::vector<char*> arguments(argv, argv + argc);
  std::erase_if(arguments, [&](const std::string& argument) {
    const auto take = [&](const std::string& prefix, std::optional<std::string>& value) {
      if (argument.starts_with(prefix)) value = argument.substr(prefix.size());
      return argument.starts_with(prefix);
    };
    return take(flag::schedule, options.schedule) || take(flag::outline, options.outline) ||
           take(flag::own_schedule, options.own_schedule) ||
           take(flag::reference, options.reference) || take(flag::the_case, options.the_case) ||
           take(flag::memory_bytes, options.memory_bytes);
  });
  if (options.memory_bytes) {
    const rlim_t bytes = std::stoull(*options.memory_bytes);
    const rlimit limit{bytes, bytes};
    setrlimit(RLIMIT_AS, &limit);
  }
  pixbench::generator::Reporter reporter;
  Halide::set_custom_compile_time_error_reporter(&reporter);
  return Halide::Internal::generate_filter_main(
      static_cast<int>(arguments.size()), arguments.data(), pixbench::generator::Provider(options));
}
