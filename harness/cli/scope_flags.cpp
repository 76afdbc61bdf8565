#include "harness/cli/scope_flags.h"

#include <fmt/format.h>

#include "harness/cases/spellings.h"

namespace pixbench {

void ScopeFlags::add_all(CLI::App& app) {
  selection_.add_all(app);
  add_repeating(app, "--image", images_, "FILE", "A PNG, JPEG, TIFF or PNM file as the input");
  add_shared(app);
}

void ScopeFlags::add_for_one_file(CLI::App& app) {
  app.add_option("IMAGE", images_, "A PNG, JPEG, TIFF or PNM file")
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
  add_repeating(app, "--worker", workers_, "PATH",
                "A worker or a folder of them, in place of those beside pixbench");
}

Scope ScopeFlags::read() const {
  Scope scope{selection_.read(), workers_};
  if (timeout_) scope.timeout_s = parse_seconds("--timeout", *timeout_);
  if (bits_) {
    if (images_.empty()) throw InputError("--bits describes an image file, and none is given");
    scope.bits = static_cast<int>(parse_whole("--bits", *bits_, 1, 16));
  }
  for (const std::string& path : images_)
    scope.selection.images.push_back(
        std::make_shared<ImageFile>(load_image_file(path, scope.bits)));
  return scope;
}

double parse_seconds(const std::string& flag, const std::string& text) {
  const std::optional<double> seconds = parse_number(text);
  if (!seconds || *seconds < 0.001 || *seconds > 1e6)
    throw InputError(fmt::format("{} must be from 0.001 to 1000000 seconds, not '{}'", flag, text));
  return *seconds;
}

std::vector<std::string> Arguments::typed() const {
  std::vector<std::string> words{"pixbench"};
  words.insert(words.end(), values, values + count);
  return words;
}

}  // namespace pixbench
