// The codec module's entry point, which recognises a file's format from its first bytes.

#include <filesystem>

#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
#include <fmt/format.h>

#include <pixbench/error.h>

#include "datasets/formats/formats.h"

namespace pixbench {
namespace {

Codecs::Decoded read_any_format(const EncodedFile& file) {
  using namespace std::string_view_literals;
  const auto starts_with = [&](auto... signatures) {
    return (file.bytes.starts_with(signatures) || ...);
  };
  if (starts_with("\x89PNG")) return read_png(file);
  if (starts_with("\xff\xd8")) return read_jpeg(file);
  if (starts_with("II*", "II+", "MM\0*"sv, "MM\0+"sv)) return read_tiff(file);
  if (starts_with("P2", "P3", "P5", "P6", "Pf", "PF")) return read_pnm(file);
  if (starts_with("P1", "P4")) throw InputError("it is a one-bit PBM; save it as PGM or PNG");
  if (starts_with("P7")) throw InputError("it is a PAM; save it as PGM, PPM or PNG");
  throw InputError("it is not a PNG, JPEG, TIFF, PNM or PFM file");
}

Codecs::Decoded read_mapped(const std::string& path, std::int64_t room_bytes) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (!std::filesystem::exists(status)) throw InputError(error.message());
  if (!std::filesystem::is_regular_file(status)) throw InputError("it is not a regular file");
  if (std::filesystem::file_size(path) == 0) throw InputError("the file is empty");
  namespace ipc = boost::interprocess;
  const ipc::mapped_region region(ipc::file_mapping(path.c_str(), ipc::read_only), ipc::read_only);
  return read_any_format(
      {{static_cast<const char*>(region.get_address()), region.get_size()}, room_bytes});
}

template <class Action>
auto naming_failures(const std::string& what, Action action) {
  try {
    return action();
  } catch (const std::bad_alloc&) {
    throw InputError(what + ": there is not enough memory");
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}: {}", what, error.what()));
  }
}

class LibraryCodecs final : public Codecs {
 public:
  [[nodiscard]] Decoded read(const std::string& path, std::int64_t room_bytes) const override {
    return naming_failures("cannot read the image " + path,
                           [&] { return read_mapped(path, room_bytes); });
  }

  void write_tiff(const std::string& path, const ConstView& pixels) const override {
    naming_failures("cannot write " + path, [&] { write_tiff_file(path, pixels); });
  }

  void write_png(const std::string& path, const ConstView& pixels) const override {
    naming_failures("cannot write " + path, [&] { write_png_file(path, pixels); });
  }
};

}  // namespace
}  // namespace pixbench

extern "C" const pixbench::Codecs* pixbench_codecs() {
  static const pixbench::LibraryCodecs instance;
  return &instance;
}
