// Converts pixels to keys, which are integers that sort in the same order, and instantiates the
// compiled networks for vectors. Highway includes this file once for each instruction set.

#if defined(PIXBENCH_MEDIAN_KEYS) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXBENCH_MEDIAN_KEYS
#undef PIXBENCH_MEDIAN_KEYS
#else
#define PIXBENCH_MEDIAN_KEYS
#endif

#include <type_traits>

#include "variants/highway_vectors-inl.h"
#include "variants/median/networks/compiled.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {

/// Floats are compared as integers, because some cores have twice the throughput for integer min
/// and max.
template <class T>
using KeyOf = std::conditional_t<std::is_same_v<T, float>, std::int32_t, T>;

/// Converts a float's bits to its key, or back. For a negative value it inverts every bit except
/// the sign.
template <class V>
HWY_INLINE V flip_if_float(V bits) {
  if constexpr (std::is_same_v<hn::TFromV<V>, std::int32_t>) {
    const hn::DFromV<V> tag;
    const hn::RebindToUnsigned<decltype(tag)> unsigned_tag;
    return hn::Xor(
        bits,
        hn::BitCast(tag, hn::ShiftRight<1>(hn::BitCast(unsigned_tag, hn::ShiftRight<31>(bits)))));
  } else {
    return bits;
  }
}

template <class Key, class T>
HWY_INLINE auto load_keys(const T* pixels) {
  return flip_if_float(
      hn::BitCast(hn::ScalableTag<Key>(), hn::LoadU(hn::ScalableTag<T>(), pixels)));
}

template <class T, class V>
HWY_INLINE auto pixels_from(V keys) {
  return hn::BitCast(hn::ScalableTag<T>(), flip_if_float(keys));
}

template <class V>
HWY_INLINE V lesser(V a, V b) {
  return hn::Min(a, b);
}

template <class V>
HWY_INLINE V greater(V a, V b) {
  return hn::Max(a, b);
}

/// Given min(a, b), the maximum is a ^ b ^ min, and vice versa. With AVX-512 that XOR runs on two
/// ports, whereas integer min and max run on only one.
template <class V>
inline constexpr bool prefers_xor = HWY_TARGET == HWY_AVX3&& std::is_integral_v<hn::TFromV<V>>;

template <class V>
HWY_INLINE V lesser(V a, V b, V other) {
  return prefers_xor<V> ? hn::Xor3(a, b, other) : hn::Min(a, b);
}

template <class V>
HWY_INLINE V greater(V a, V b, V other) {
  return prefers_xor<V> ? hn::Xor3(a, b, other) : hn::Max(a, b);
}

#define PIXBENCH_NETWORK HWY_INLINE
#include "median_networks.inc"

}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
