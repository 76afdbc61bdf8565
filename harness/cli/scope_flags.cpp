#include "harness/cli/scope_flags.h"

#include <filesystem>
#include <system_error>

#include <fmt/format.h>
#include <glib.h>

#include "datasets/installation.h"
#include "harness/base/text.h"
#include "harness/cases/value_parsing.h"
#include "harness/cli/console.h"
#include "harness/platform/host.h"

namespace pixbench {

namespace {

/// Returns the given paths, with each folder replaced by the images in it.
std::vector<std::string> image_paths(const std::vector<std::string>& given) {
  std::vector<std::string> paths;
  for (const std::string& path : given) {
    std::error_code unreadable;
    const FolderContent content = std::filesystem::is_directory(path, unreadable)
                                      ? list_image_folder(path)
                                      : FolderContent{{path}};
    paths.insert(paths.end(), content.images.begin(), content.images.end());
    if (content.other_entries > 0) {
      print_note(fmt::format("{}: taking {}, and leaving {}", path,
                             counted(std::ssize(content.images), "image"),
                             counted(content.other_entries, "other item")));
    }
  }
  return paths;
}

}  // namespace

void ScopeFlags::add_all(CLI::App& app) {
  selection_.add_all(app);
  add_repeating(app, "--image", images_, "PATH",
                "A PNG, JPEG, TIFF, PNM or PFM file as the input, or a folder of them");
  add_shared(app);
}

void ScopeFlags::add_for_one_file(CLI::App& app) {
  app.add_option("IMAGE", images_, "A PNG, JPEG, TIFF, PNM or PFM file")
      ->expected(1)
      ->allow_extra_args(false)
      ->required()
      ->option_text(" ");
  selection_.add_case_axes(app);
  add_shared(app);
}

void ScopeFlags::add_timeout(CLI::App& app) {
  app.add_option("--timeout", timeout_, "Seconds that one run of a variant may take (60)")
      ->option_text("S");
}

void ScopeFlags::add_shared(CLI::App& app) {
  app.add_option("--bits", bits_, "Bits in use in a 16-bit file: 12 makes 4095 white")
      ->option_text("N");
  add_repeating(app, "--tuning", tunings_, "FILE", "Knob values that 'pixbench tune' found");
  add_repeating(app, "--worker", workers_, "PATH",
                "A worker, a .py file or a folder of workers, in place of those beside pixbench");
  app.add_flag("--builtin", builtin_, "Use the workers beside pixbench as well");
  app.add_option("--python", python_, "The interpreter or virtual environment for .py files")
      ->option_text("PATH");
}

Scope ScopeFlags::read() const {
  Scope scope{selection_.read(), workers_};
  scope.python = python_;
  if (builtin_) scope.workers.push_back(installation_folder() / "bin");
  if (const auto& launcher = scope.selection.launcher; !launcher.empty()) {
    const std::unique_ptr<char, decltype(&g_free)> found(
        g_find_program_in_path(launcher.front().c_str()), g_free);
    if (!found)
      throw InputError(fmt::format("--launcher: there is no program '{}'", launcher.front()));
  }
  for (const std::string& path : tunings_) scope.selection.tunings.push_back(read_tuning(path));
  if (timeout_) scope.timeout_s = parse_seconds("--timeout", *timeout_);
  if (bits_) scope.bits = static_cast<int>(parse_whole("--bits", *bits_, 1, 16));
  bool has_16_bits = false;
  const std::int64_t room_bytes = images_.empty() ? 0 : available_memory_bytes();
  for (const std::string& path : image_paths(images_)) {
    auto file = std::make_shared<ImageFile>(load_image_file(path, scope.bits, room_bytes));
    has_16_bits |= file->shape.type == PixelType::u16;
    scope.selection.images.push_back(std::move(file));
  }
  if (bits_ && !has_16_bits)
    throw InputError("--bits is for 16-bit image files, and none is given");
  return scope;
}

double parse_seconds(const std::string& flag, const std::string& text) {
  const std::optional<double> seconds = parse_number(text);
  if (!seconds || *seconds < 0.001 || *seconds > 1e6)
    throw InputError(fmt::format("{} must be from 0.001 to 1000000 seconds, not '{}'", flag, text));
  return *seconds;
}

}  // namespace pixbench
