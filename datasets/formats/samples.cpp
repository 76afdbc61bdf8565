#include "datasets/formats/samples.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "datasets/formats/causes.h"
#include "datasets/formats/orientation.h"

namespace pixbench {
namespace {

template <class T>
std::span<T> plane_of(Image& image, std::int64_t plane) {
  return {image.view().row<T>(0, plane),
          static_cast<std::size_t>(image.shape().width * image.shape().height)};
}

template <class T>
T sample_at(const std::uint8_t* row, std::int64_t index, int bits) {
  if (bits == 8 * sizeof(T)) {
    T sample;
    std::memcpy(&sample, row + index * sizeof(T), sizeof(T));
    return sample;
  }
  const std::int64_t end = (index + 1) * bits;
  std::uint32_t window = 0;
  for (std::int64_t byte = index * bits / 8; byte * 8 < end; ++byte)
    window = window << 8 | row[byte];
  return static_cast<T>(window >> (-end & 7) & ((1U << bits) - 1));
}

std::int64_t count_data_channels(const SampleFormat& format) {
  return std::count(format.extras.begin(), format.extras.end(), ExtraChannel::data);
}

int final_colour_channels(const SampleFormat& format) {
  if (format.model != ColourModel::palette) return format.colour_channels();
  return format.palette_is_grey ? 1 : 3;
}

template <class T>
void look_up_palette(Image& stored, const SampleFormat& format, Image& colours) {
  const std::span<const T> indices = plane_of<T>(stored, 0);
  const auto greatest = static_cast<std::size_t>(*std::max_element(indices.begin(), indices.end()));
  if (greatest >= format.palette.size()) {
    throw InputError(fmt::format("it holds the index {}, but its palette ends at {}", greatest,
                                 std::ssize(format.palette) - 1));
  }
  for (int channel = 0; channel < final_colour_channels(format); ++channel) {
    std::transform(
        indices.begin(), indices.end(), plane_of<T>(colours, channel).begin(), [&](T index) {
          return static_cast<T>(format.palette[static_cast<std::size_t>(index)][channel]);
        });
  }
}

/// Returns whether any pixel is less than opaque.
template <class T>
bool divide_by_alpha(Image& stored, int colours, std::int64_t alpha_plane, float opaque) {
  const std::span<const T> alpha = plane_of<T>(stored, alpha_plane);
  if (std::all_of(alpha.begin(), alpha.end(), [&](T value) { return value >= opaque; }))
    return false;
  for (int channel = 0; channel < colours; ++channel) {
    const std::span<T> colour = plane_of<T>(stored, channel);
    for (std::size_t i = 0; i < colour.size(); ++i) {
      const float factor = alpha[i] == 0 ? 0 : opaque / std::min<float>(alpha[i], opaque);
      const float divided = factor * colour[i];
      colour[i] = static_cast<T>(std::is_integral_v<T> ? std::min(divided, opaque) : divided);
    }
  }
  return true;
}

/// Returns the colour channels, followed by the extra channels that are not alpha.
template <class T>
Image kept_channels(Image stored, const SampleFormat& format) {
  const bool has_palette = format.model == ColourModel::palette;
  if (!has_palette && count_data_channels(format) == std::ssize(format.extras)) return stored;
  Shape shape = stored.shape();
  shape.planes = final_colour_channels(format) + count_data_channels(format);
  Image kept(shape);
  std::int64_t next = 0;
  if (has_palette) {
    look_up_palette<T>(stored, format, kept);
    next = final_colour_channels(format);
  }
  for (std::int64_t plane = has_palette ? 1 : 0; plane < format.channels(); ++plane) {
    const std::int64_t extra = plane - format.colour_channels();
    if (extra < 0 || format.extras[extra] == ExtraChannel::data)
      std::ranges::copy(plane_of<T>(stored, plane), plane_of<T>(kept, next++).begin());
  }
  return kept;
}

template <class T>
Codecs::Decoded interpret_as(Image stored, const SampleFormat& format) {
  constexpr bool is_float = std::is_floating_point_v<T>;
  const int white = is_float ? 1 : (1 << format.final_bits()) - 1;
  std::vector<std::string> steps;
  if (format.model == ColourModel::palette) {
    steps.emplace_back("palette looked up");
  } else if (format.bits < format.final_bits()) {
    const int factor = white / ((1 << format.bits) - 1);
    for (T& sample : std::span(stored.view().row<T>(0), stored.shape().pixels())) sample *= factor;
    steps.push_back(fmt::format("{}-bit to u8 as n x {}", format.bits, factor));
  } else if (format.bits % 8 != 0) {
    steps.push_back(fmt::format("{}-bit samples unpacked", format.bits));
  }

  if (format.model == ColourModel::grey_with_white_at_zero) {
    for (T& sample : plane_of<T>(stored, 0)) sample = static_cast<T>(white - sample);
    steps.emplace_back("inverted, as its 0 is white");
  }
  const auto associated = std::ranges::find(format.extras, ExtraChannel::associated_alpha);
  if (associated != format.extras.end() && format.model != ColourModel::palette &&
      divide_by_alpha<T>(stored, format.colour_channels(),
                         format.colour_channels() + (associated - format.extras.begin()), white)) {
    steps.emplace_back("colours divided by their associated alpha");
  }

  stored = kept_channels<T>(std::move(stored), format);
  if (format.orientation != 1) {
    stored = turned_upright(stored.view(), format.orientation);
    steps.emplace_back("turned upright");
  }
  if (count_data_channels(format) < std::ssize(format.extras)) steps.emplace_back("alpha dropped");
  return {std::move(stored), white, final_colour_channels(format) == 3, steps};
}

}  // namespace

Shape SampleFormat::stored_shape(std::int64_t width, std::int64_t height) const {
  const PixelType integer = bits > 8 ? PixelType::u16 : PixelType::u8;
  return {bits == 32 ? PixelType::f32 : integer, width, height, channels()};
}

int SampleFormat::final_bits() const {
  if (model == ColourModel::palette) return bits > 8 ? 16 : 8;
  return 8 % bits == 0 ? 8 : bits;
}

Shape SampleFormat::final_shape(std::int64_t width, std::int64_t height) const {
  Shape shape = upright_shape(stored_shape(width, height), orientation);
  shape.planes = final_colour_channels(*this) + count_data_channels(*this);
  return shape;
}

void unpack_row(const void* packed, int bits, const View& out, std::int64_t y) {
  const auto* bytes = static_cast<const std::uint8_t*>(packed);
  const std::int64_t channels = out.planes;
  with_sample_type(out.type, [&]<class T>(T) {
    for (std::int64_t channel = 0; channel < channels; ++channel) {
      const std::span<T> row(out.row<T>(y, channel), out.width);
      for (std::int64_t x = 0; x < std::ssize(row); ++x)
        row[x] = sample_at<T>(bytes, x * channels + channel, bits);
    }
  });
}

Codecs::Decoded interpret_samples(Image stored, const SampleFormat& format) {
  return with_sample_type(stored.shape().type,
                          [&]<class T>(T) { return interpret_as<T>(std::move(stored), format); });
}

}  // namespace pixbench
