#include "datasets/formats/tiff_contents.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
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
  bool heads_slices = false;
};

/// Returns the least number of bytes that can hold a block's samples.
std::uint64_t least_bytes(const TiffFile& tiff, const TiffBlocks& blocks, std::int64_t index) {
  const std::int64_t height = tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 0);
  const std::int64_t top = index % ((height + blocks.height - 1) / blocks.height) * blocks.height;
  const std::uint64_t decoded =
      blocks.is_tiled ? TIFFTileSize64(tiff.handle())
                      : TIFFVStripSize64(tiff.handle(), std::min(blocks.height, height - top));
  // Neither Deflate, LZW nor PackBits can shrink data by more than this.
  constexpr std::uint64_t greatest_ratio = 4096;
  switch (tiff.compression()) {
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

void require_whole_blocks(const TiffFile& tiff) {
  const std::uint64_t file_size = tiff.bytes().size();
  const TiffBlocks blocks(tiff);
  const bool is_plain = tiff.compression() == COMPRESSION_NONE;
  const std::uint64_t directory = tiff.offset();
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

/// Returns the number of slices if tifffile wrote a stack with only this directory, or else 0.
std::int64_t tifffile_slices(const TiffFile& tiff) {
  const auto json =
      nlohmann::json::parse(tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""), nullptr, false);
  if (!json.is_object() || !json.contains("truncated") || !json.contains("shape")) return 0;
  double slices = 1.0 / tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH, 1) /
                  tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 1) /
                  tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
  for (const auto& length : json["shape"]) slices *= length.is_number() ? length.get<double>() : 0;
  return std::llround(slices);
}

Directory describe_directory(const TiffFile& tiff, bool is_child) {
  require_whole_blocks(tiff);
  const auto kind = tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE, 0);
  Role role = (kind & FILETYPE_REDUCEDIMAGE) != 0 ? Role::reduced : Role::full;
  if ((kind & FILETYPE_MASK) != 0 ||
      tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, 0) == PHOTOMETRIC_MASK)
    role = Role::mask;
  const std::uint64_t width = tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH, 0);
  return {tiff.offset(), role, is_child, width * tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 0),
          tifffile_slices(tiff) > 1};
}

std::vector<Directory> list_directories(std::string_view bytes) {
  std::vector<Directory> found;
  std::set<std::uint64_t> seen{0};
  std::deque<std::uint64_t> children;
  const auto visit = [&](std::uint64_t offset, bool is_child) {
    const TiffFile tiff(bytes, offset);
    if (!seen.insert(tiff.offset()).second) throw damaged("its pages form a loop");
    found.push_back(describe_directory(tiff, is_child));
    std::uint16_t count = 0;
    const std::uint64_t* offsets = nullptr;
    if (TIFFGetField(tiff.handle(), TIFFTAG_SUBIFD, &count, &offsets) == 1)
      children.insert(children.end(), offsets, offsets + count);
    return tiff.next_offset();
  };
  std::int64_t pages = 0;
  for (std::uint64_t next = 0; found.empty() || next != 0;) {
    next = visit(next, false);
    if (found.back().role == Role::full)
      require_within_limits({.width = 1, .height = 1, .planes = ++pages});
  }
  // A child may be listed by its parent, be linked from the child before it, or both.
  for (; !children.empty(); children.pop_front()) {
    if (!seen.contains(children.front())) children.push_back(visit(children.front(), true));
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
  return tifffile_slices(tiff);
}

/// Handles a description that gives more slices than the file has pages.
void find_further_slices(const TiffFile& tiff, TiffContents& contents) {
  const std::int64_t slices = described_slices(tiff);
  const std::int64_t pages = std::ssize(contents.pages);
  if (slices <= pages) return;
  const TiffBlocks blocks(tiff);
  const std::uint64_t start = TIFFGetStrileOffset(tiff.handle(), 0);
  const bool is_plain = pages == 1 && !blocks.is_tiled && tiff.compression() == COMPRESSION_NONE;
  const std::uint64_t room = (tiff.offset() > start ? tiff.offset() : tiff.bytes().size()) - start;
  const std::uint64_t held =
      room / blocks.row_bytes / tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 1) /
      (blocks.is_planar ? tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1) : 1);
  if (is_plain && std::cmp_greater_equal(held, slices)) {
    contents.contiguous_slices = slices;
  } else if (is_plain && tiff.offset() < start) {
    throw InputError(fmt::format(
        "its description gives {} slices and it holds {}, so either it is cut off, or it kept "
        "the description of the stack that it was taken from",
        slices, held));
  } else {
    // A program that saves part of a stack often copies the description of the whole.
    contents.omissions.push_back(
        fmt::format("only {} of the {} slices that its description gives", pages, slices));
  }
}

}  // namespace

TiffContents survey_tiff(std::string_view bytes) {
  std::vector<Directory> all = list_directories(bytes);
  const auto others = separate_picture(all);
  TiffContents contents;
  for (auto page = all.begin(); page != others; ++page) contents.pages.push_back(page->offset);
  for (const auto& [role, name] : {std::pair(Role::reduced, "reduced image"),
                                   {Role::mask, "mask"},
                                   {Role::full, "sub-image"}}) {
    if (const auto count = std::ranges::count(others, all.end(), role, &Directory::role); count > 0)
      contents.omissions.push_back(left_out(count, name));
  }
  if (contents.pages.size() > 1 &&
      std::any_of(all.begin(), others, std::mem_fn(&Directory::heads_slices)))
    throw InputError(
        "it holds a stack with one directory beside other pages; save each slice as a page");
  find_further_slices(TiffFile(bytes, contents.pages.front()), contents);
  return contents;
}

}  // namespace pixbench
