// Moves pixels between images and vectors of floats.
#if defined(PIXBENCH_HIGHWAY_PIXELS) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXBENCH_HIGHWAY_PIXELS
#undef PIXBENCH_HIGHWAY_PIXELS
#else
#define PIXBENCH_HIGHWAY_PIXELS
#endif

#include <cstring>
#include <type_traits>

#include "variants/highway_vectors-inl.h"
#include "variants/stores.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {

/// `store_pixels` truncates, so a sum for an integer pixel starts from this.
template <class T>
inline constexpr float rounding_offset = std::is_integral_v<T> ? 0.5F : 0.0F;

template <class T>
HWY_INLINE Floats load_pixels(const T* from) {
  if constexpr (std::is_integral_v<T>) {
    return hn::ConvertTo(
        float_tag, hn::PromoteTo(int_tag, hn::LoadU(hn::Rebind<T, decltype(int_tag)>(), from)));
  } else {
    return load(from);
  }
}

/// Integer pixels are truncated, and clipped to their range.
template <class T>
HWY_INLINE void store_pixels(Floats values, T* to) {
  if constexpr (std::is_integral_v<T>) {
    const hn::Rebind<T, decltype(int_tag)> tag;
    hn::StoreU(hn::DemoteTo(tag, truncate(values)), tag, to);
  } else {
    store(values, to);
  }
}

/// Stores two neighbouring vectors. With AVX2, that takes half the shuffles of storing each alone.
template <class T>
HWY_INLINE void store_two(Floats first, Floats second, T* to) {
#if HWY_TARGET == HWY_AVX2
  if constexpr (sizeof(T) == 1) {
    const __m256i words = _mm256_packs_epi32(truncate(first).raw, truncate(second).raw);
    const __m256i bytes = _mm256_permutevar8x32_epi32(_mm256_packus_epi16(words, words),
                                                      _mm256_setr_epi32(0, 4, 1, 5, 0, 0, 0, 0));
    return _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm256_castsi256_si128(bytes));
  } else if constexpr (sizeof(T) == 2) {
    const __m256i words = _mm256_packus_epi32(truncate(first).raw, truncate(second).raw);
    return _mm256_storeu_si256(reinterpret_cast<__m256i*>(to),
                               _mm256_permute4x64_epi64(words, 0xd8));
  }
#endif
  store_pixels(first, to);
  store_pixels(second, to + float_lanes);
}

/// Stores the first `count` lanes, or all if there are fewer.
template <class T>
HWY_INLINE void store_pixels(Floats values, T* to, std::int64_t count) {
  if (HWY_LIKELY(count >= float_lanes)) return store_pixels(values, to);
  T pixels[float_lanes];
  store_pixels(values, pixels);
  std::memcpy(to, pixels, count * sizeof(T));
}

/// Copies bytes, with streaming stores for all whole cache lines.
HWY_INLINE void stream_bytes(const void* source, void* target, std::int64_t count) {
  const hn::ScalableTag<std::uint8_t> tag;
  const auto* from = static_cast<const std::uint8_t*>(source);
  auto* to = static_cast<std::uint8_t*>(target);
  std::int64_t done = std::min(pixels_before_line(to), count);
  if (done > 0) std::memcpy(to, from, done);
  for (; done + cache_line_bytes <= count; done += cache_line_bytes) {
    for (std::int64_t i = 0; i < cache_line_bytes; i += HWY_LANES(std::uint8_t))
      put<true>(hn::LoadU(tag, from + done + i), to + done + i);
  }
  if (done < count) std::memcpy(to + done, from + done, count - done);
}

}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
