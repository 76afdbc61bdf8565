#include <cstdlib>
#include <filesystem>
#include <map>
#include <stdexcept>

#include <fmt/format.h>

#include "harness/backends/opencl/opencl.h"
#include "harness/base/files.h"
#include "harness/cases/selection.h"

namespace pixbench::opencl {

cl::Kernel build(const Context& context, const std::string& source,
                 const std::string& kernel_name) {
  if (const char* folder = std::getenv(source_folder_variable))
    write_file(std::filesystem::path(folder) /
                   fmt::format("{}-{:016x}.cl", kernel_name, std::hash<std::string>()(source)),
               source);

  // Programs are cached, because a check prepares the same source for hundreds of sizes.
  static auto* const programs = new std::map<std::pair<void*, std::string>, cl::Program>;
  const std::pair key(context.stream(), source);
  if (!programs->contains(key)) {
    const cl::Program program(queue_of(context).getInfo<CL_QUEUE_CONTEXT>(), source);
    try {
      program.build();
    } catch (const cl::Error&) {
      throw std::runtime_error(
          fmt::format("{} did not compile: {:.1500}", kernel_name,
                      program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_of(context))));
    }
    programs->emplace(key, program);
  }
  return {programs->at(key), kernel_name.c_str()};
}

}  // namespace pixbench::opencl
