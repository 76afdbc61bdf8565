#include "datasets/formats/tiff_contents.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

#include <nlohmann/json.hpp>

#include "datasets/formats/causes.h"
#include "datasets/formats/tiff_page.h"
#include "datasets/limits.h"

namespace pixbench {
namespace {

enum class Role { full, reduced, mask };

struct Directory {
  std::uint64_t offset = 0;
  Role role = Role::full;
  /// It hangs from another directory, and so is not in the file's chain of pages.
  bool is_child = false;
  std::uint64_t pixels = 0;
};

/// libtiff takes a directory whose link to the next is missing for the last one.
void require_whole_link(const TiffFile& tiff, std::string_view bytes) {
  const bool is_big = TIFFIsBigTIFF(tiff.handle()) != 0;
  const std::uint64_t start = TIFFCurrentDirOffset(tiff.handle());
  // The number of entries has 8 bytes in a BigTIFF, but libtiff accepts none that needs over 2.
  const bool high_first = TIFFIsBigEndian(tiff.handle()) != 0;
  std::uint16_t entries = 0;
  std::memcpy(&entries, &bytes[start + (is_big && high_first ? 6 : 0)], sizeof entries);
  if (TIFFIsByteSwapped(tiff.handle()) != 0) TIFFSwabShort(&entries);
  if (start + (is_big ? 16 + 20 * entries : 6 + 12 * entries) > bytes.size())
    throw cut_off("it ends inside a directory");
}

/// Returns the least number of bytes that can hold a block's samples.
std::uint64_t least_bytes(const TiffFile& tiff, const TiffBlocks& blocks, std::int64_t index) {
  const std::int64_t height = tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 0);
  const std::int64_t top = index % ((height + blocks.height - 1) / blocks.height) * blocks.height;
  const std::uint64_t decoded =
      blocks.is_tiled ? TIFFTileSize64(tiff.handle())
                      : TIFFVStripSize64(tiff.handle(), std::min(blocks.height, height - top));
  // Neither Deflate, LZW nor PackBits can shrink data by more than this.
  constexpr std::uint64_t greatest_ratio = 4096;
  switch (tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE)) {
    case COMPRESSION_NONE:
      return decoded;
    case COMPRESSION_ADOBE_DEFLATE:
    case COMPRESSION_DEFLATE:
    case COMPRESSION_LZW:
    case COMPRESSION_PACKBITS:
      return decoded / greatest_ratio;
    default:
      return 0;
  }
}

void require_whole_blocks(const TiffFile& tiff, std::uint64_t file_size) {
  const TiffBlocks blocks(tiff);
  const bool is_plain =
      tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_NONE;
  const std::uint64_t directory = TIFFCurrentDirOffset(tiff.handle());
  for (std::int64_t index = 0; index < blocks.count; ++index) {
    const std::uint64_t start = TIFFGetStrileOffset(tiff.handle(), index);
    const std::uint64_t declared = TIFFGetStrileByteCount(tiff.handle(), index);
    if (start == 0) continue;
    const std::uint64_t least = least_bytes(tiff, blocks, index);
    // Some programs declare a full last strip and write only the rows that exist.
    const std::uint64_t used = is_plain ? least : declared;
    if (start > file_size || used > file_size - start)
      throw cut_off("it ends before its pixels do");
    // libtiff lengthens a lone strip that is too short, even if it then covers the directory.
    if (declared < least || (is_plain && start < directory && directory < start + used))
      throw damaged("a strip or tile is too short for its pixels");
  }
}

Directory describe_directory(const TiffFile& tiff, std::string_view bytes, bool is_child) {
  require_whole_link(tiff, bytes);
  require_whole_blocks(tiff, bytes.size());
  const auto kind = tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE, 0);
  Role role = (kind & FILETYPE_REDUCEDIMAGE) != 0 ? Role::reduced : Role::full;
  if ((kind & FILETYPE_MASK) != 0 ||
      tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, 0) == PHOTOMETRIC_MASK)
    role = Role::mask;
  return {TIFFCurrentDirOffset(tiff.handle()), role, is_child,
          std::uint64_t{tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH, 0)} *
              tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 0)};
}

std::vector<Directory> list_directories(TiffFile& tiff, std::string_view bytes) {
  std::vector<Directory> found;
  std::set<std::uint64_t> children;
  for (std::int64_t pages = 0;; tiff.require_directory(TIFFReadDirectory(tiff.handle()) == 1)) {
    found.push_back(describe_directory(tiff, bytes, false));
    if (found.back().role == Role::full)
      require_within_limits({.width = 1, .height = 1, .planes = ++pages});
    std::uint16_t count = 0;
    const std::uint64_t* offsets = nullptr;
    if (TIFFGetField(tiff.handle(), TIFFTAG_SUBIFD, &count, &offsets) == 1)
      children.insert(offsets, offsets + count);
    if (TIFFLastDirectory(tiff.handle()) != 0) break;
  }
  children.erase(0);
  for (const Directory& page : found) children.erase(page.offset);
  for (const std::uint64_t offset : children) {
    open_directory(tiff, offset);
    found.push_back(describe_directory(tiff, bytes, true));
  }
  return found;
}

/// Moves the picture's directories to the front, and returns where the others start.
auto separate_picture(std::vector<Directory>& all) {
  const auto separate = [&](auto is_picture) {
    return std::stable_partition(all.begin(), all.end(), is_picture);
  };
  auto others = separate([](const Directory& d) { return d.role == Role::full && !d.is_child; });
  // Cameras and scanners put a thumbnail first, with the picture as its child.
  if (others == all.begin())
    others = separate([](const Directory& d) { return d.role == Role::full; });
  if (others != all.begin()) return others;
  // An overview that was saved on its own still calls itself reduced.
  std::uint64_t largest = 0;
  for (const Directory& d : all) largest = std::max(largest, d.role == Role::mask ? 0 : d.pixels);
  if (largest == 0) throw InputError("it holds a mask and no picture");
  return separate([&](const Directory& d) { return d.role != Role::mask && d.pixels == largest; });
}

/// ImageJ, MetaMorph and tifffile can describe a whole stack in its first directory. Returns the
/// number of slices that such a description gives, or 0.
std::int64_t described_slices(const TiffFile& tiff) {
  constexpr std::uint32_t metamorph_slices = 33629;
  if (const TIFFField* known = TIFFFindField(tiff.handle(), metamorph_slices, TIFF_ANY);
      known != nullptr && TIFFFieldReadCount(known) == TIFF_VARIABLE2) {
    std::uint32_t count = 0;
    const void* values = nullptr;
    if (TIFFGetField(tiff.handle(), metamorph_slices, &count, &values) == 1) return count;
  }
  const std::string_view text = tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  if (text.starts_with("ImageJ=")) {
    constexpr std::string_view key = "\nimages=";
    const std::size_t at = text.find(key);
    return at == text.npos ? 0 : std::strtoll(&text[at] + key.size(), nullptr, 10);
  }
  const auto json = nlohmann::json::parse(text, nullptr, false);
  if (!json.is_object() || !json.contains("truncated") || !json.contains("shape")) return 0;
  double slices = 1.0 / tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH, 1) /
                  tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 1) /
                  tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
  for (const auto& length : json["shape"]) slices *= length.is_number() ? length.get<double>() : 0;
  return std::llround(slices);
}

/// Handles a description that gives more slices than the file has pages.
void find_further_slices(const TiffFile& tiff, std::uint64_t file_size, TiffContents& contents) {
  const std::int64_t slices = described_slices(tiff);
  const std::int64_t pages = std::ssize(contents.pages);
  if (slices <= pages) return;
  const TiffBlocks blocks(tiff);
  const std::uint64_t start = TIFFGetStrileOffset(tiff.handle(), 0);
  const std::uint64_t directory = contents.pages.front();
  const bool is_plain =
      !blocks.is_tiled && !blocks.is_planar &&
      tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_NONE;
  const std::uint64_t slice_bytes =
      blocks.row_bytes * tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 1);
  const std::uint64_t room = (directory > start ? directory : file_size) - start;
  if (pages == 1 && is_plain && std::cmp_greater_equal(room / slice_bytes, slices)) {
    contents.contiguous_slices = slices;
  } else if (pages == 1 && is_plain && directory < start) {
    throw cut_off(fmt::format("its description gives {} slices, and it holds {}", slices,
                              room / slice_bytes));
  } else {
    // A program that saves part of a stack often copies the description of the whole.
    contents.omissions.push_back(
        fmt::format("only {} of the {} slices that its description gives", pages, slices));
  }
}

}  // namespace

void open_directory(TiffFile& tiff, std::uint64_t offset) {
  if (TIFFCurrentDirOffset(tiff.handle()) != offset)
    tiff.require_directory(TIFFSetSubDirectory(tiff.handle(), offset) == 1);
}

TiffContents survey_tiff(TiffFile& tiff, std::string_view bytes) {
  std::vector<Directory> all = list_directories(tiff, bytes);
  const auto others = separate_picture(all);
  TiffContents contents;
  for (auto page = all.begin(); page != others; ++page) contents.pages.push_back(page->offset);
  for (const auto& [role, name] : {std::pair(Role::reduced, "reduced image"),
                                   {Role::mask, "mask"},
                                   {Role::full, "sub-image"}}) {
    if (const auto count = std::ranges::count(others, all.end(), role, &Directory::role); count > 0)
      contents.omissions.push_back(left_out(count, name));
  }
  open_directory(tiff, contents.pages.front());
  find_further_slices(tiff, bytes.size(), contents);
  return contents;
}

}  // namespace pixbench
