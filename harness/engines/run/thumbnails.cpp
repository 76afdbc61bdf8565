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
  const auto write = [&](const std::vector<Port>& ports, const std::vector<GuardedImage>& images) {
    for (std::size_t i = 0; i < ports.size(); ++i) {
      // The hash keeps a later run in the same folder from changing an earlier file's pictures.
      const Image picture = preview(images[i].view());
      const std::string file =
          fmt::format("thumbnails/{}-{}-{:08x}.png", the_case.algorithm, ports[i].name,
                      static_cast<std::uint32_t>(hash_band(picture.view())));
      make_folder(out / "thumbnails");
      replace_file(out / file, [&](const std::filesystem::path& temporary) {
        codecs().write_png(temporary, picture.view());
      });
      thumbnails.push_back({ports[i].name, file});
    }
  };
  write(the_case.plan.inputs, workload.inputs());
  write(the_case.plan.outputs, workload.expected());
  return thumbnails;
}

}  // namespace pixbench
