#include "harness/engines/run/thumbnails.h"

#include <fmt/format.h>

#include "datasets/codecs.h"
#include "datasets/input_hash.h"
#include "datasets/preview.h"
#include "harness/base/files.h"

namespace pixbench {

std::vector<Thumbnail> write_thumbnails(const Case& the_case, const Workload& workload,
                                        const std::filesystem::path& out) {
  std::vector<Thumbnail> thumbnails;
  const auto write = [&](const Port& port, const ConstView& pixels) {
    // The hash keeps a later run in the same folder from changing an earlier file's pictures.
    const Image picture = preview(pixels);
    const std::string file =
        fmt::format("thumbnails/{}-{}-{:08x}.png", the_case.algorithm, port.name,
                    static_cast<std::uint32_t>(hash_band(picture.view())));
    make_folder(out / "thumbnails");
    replace_file(out / file, [&](const std::filesystem::path& temporary) {
      codecs().write_png(temporary, picture.view());
    });
    thumbnails.push_back({port.name, file});
  };
  const Plan& plan = the_case.plan;
  for (std::size_t i = 0; i < plan.inputs.size(); ++i)
    write(plan.inputs[i], workload.inputs()[i].view());
  for (std::size_t i = 0; i < plan.outputs.size(); ++i)
    write(plan.outputs[i], workload.expected()->image(i).view());
  return thumbnails;
}

}  // namespace pixbench
